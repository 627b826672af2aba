#pragma once

// All the heavy work of a bake is a row of stages, and a stage is a list of tasks that are pure functions of their
// index. A scheduler decides where and when each runs: on threads, on other machines, or not at all because a
// checkpoint has its result.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace libprobe::bake {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes to_bytes(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

template <class T>
T from_bytes(std::span<const std::byte> bytes) {
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

template <class Item>
Bytes items_to_bytes(const std::vector<Item>& items) {
    static_assert(std::is_trivially_copyable_v<Item>);
    const auto bytes = std::as_bytes(std::span(items));
    return {bytes.begin(), bytes.end()};
}

template <class Item>
std::vector<Item> bytes_to_items(std::span<const std::byte> bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
}

/// Called once for each task, in any order, never from two threads at once.
using Accept = std::function<void(std::size_t task, std::span<const std::byte> result)>;

struct Stage {
    /// Shown to users. Stages may share a name.
    std::string name;
    std::size_t tasks = 0;
    /// Called from any thread, in any order.
    std::function<Bytes(std::size_t task)> run;
    Accept accept;
    /// If set, it is told of each task whose result came from a checkpoint.
    std::function<void(std::size_t task)> note_resumed;
    /// False if its results are large beside the time that they take. A resumed bake then works them out again.
    bool is_saved = true;
};

class Scheduler;

/// Tasks that each run stages of their own, such as reflection probes. What passes between those stages is a hundred
/// times the size of the task's result, so it is neither sent between machines nor saved.
struct LargeTasks {
    std::size_t tasks = 0;
    /// `machine` runs stages on the threads of the machine that got the task.
    std::function<Bytes(std::size_t task, Scheduler& machine)> run;
    Accept accept;
};

class Scheduler {
public:
    virtual ~Scheduler() = default;

    /// Returns when every result has been accepted. Passes on a task's exception, and throws Cancelled.
    virtual void run(const Stage& stage) = 0;

    /// Large tasks come with a stage, whose small ones keep busy the machines that run out of large ones first.
    virtual void run_together(const Stage& stage, const LargeTasks& large) {
        run(stage);
        for (std::size_t task = 0; task < large.tasks; ++task) large.accept(task, large.run(task, *this));
    }
};

/// A stage that sets `items` to `function(i)` for each i below `count`, in tasks of `batch` items. The vector grows as
/// results arrive, so that no single step pays for clearing all of it.
template <class Item, class Function>
Stage fill_stage(std::string name, std::vector<Item>& items, std::size_t count, std::size_t batch, Function function) {
    static_assert(std::is_trivially_copyable_v<Item>);
    items.reserve(count);
    const auto run = [=](std::size_t task) {
        const std::size_t first = task * batch, size = std::min(batch, count - first);
        Bytes bytes(size * sizeof(Item));
        for (std::size_t i = 0; i < size; ++i) {
            const Item item = function(first + i);
            std::memcpy(&bytes[i * sizeof(Item)], &item, sizeof(Item));
        }
        return bytes;
    };
    const auto accept = [&items, batch](std::size_t task, std::span<const std::byte> result) {
        items.resize(std::max(items.size(), task * batch + result.size() / sizeof(Item)));
        std::memcpy(&items[task * batch], result.data(), result.size());
    };
    return {std::move(name), (count + batch - 1) / batch, run, accept};
}

/// A stage that sets `lists[i]` to the vector `function(i)`, for each i below `count`.
template <class Item, class Function>
Stage list_stage(std::string name, std::vector<std::vector<Item>>& lists, std::size_t count, Function function) {
    lists.assign(count, {});
    return {
        std::move(name), count, [=](std::size_t task) { return items_to_bytes(function(task)); },
        [&lists](std::size_t task, std::span<const std::byte> result) { lists[task] = bytes_to_items<Item>(result); }};
}

/// Runs a fill_stage(), and returns the vector.
template <class Function>
auto map_items(Scheduler& scheduler, std::string name, std::size_t count, std::size_t batch, const Function& function) {
    std::vector<std::invoke_result_t<Function, std::size_t>> items;
    scheduler.run(fill_stage(std::move(name), items, count, batch, std::cref(function)));
    return items;
}

}  // namespace libprobe::bake
