#pragma once

#include <algorithm>
#include <vector>

#include "schedule/scheduler.hpp"

namespace libprobe::bake {

inline constexpr const char* reflection_trace_stage = "trace reflections";
inline constexpr const char* reflection_filter_stage = "filter reflections";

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

/// A stage that sets `items` to `function(i)` for each i below `count`, in tasks of `batch` items. The vector grows as
/// results arrive, so that no single step pays for clearing all of it.
template <class Item, class Function>
Stage fill_stage(const char* name, std::vector<Item>& items, std::size_t count, std::size_t batch, Function function) {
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
    return {name, (count + batch - 1) / batch, run, accept};
}

/// Runs every stage of something that hands them out one by one.
template <class Staged>
void run_stages(Staged& staged, Scheduler& scheduler) {
    while (const auto stage = staged.next_stage()) scheduler.run(*stage);
}

}  // namespace libprobe::bake
