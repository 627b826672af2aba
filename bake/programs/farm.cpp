#include "farm.hpp"

#include <fmt/core.h>

#include <mutex>
#include <thread>

#include "console.hpp"
#include "libprobe/bake/error.hpp"
#include "schedule/records.hpp"

namespace libprobe::programs {
namespace {

using bake::Bytes;

enum Tag : int { greeting_tag, request_tag, batch_tag, failure_tag, farewell_tag };

struct Greeting {
    bake::Fingerprint fingerprint;
    unsigned threads;
};

struct Batch {
    std::uint64_t first = 0, size = 0;  ///< A size of 0 ends the stage for this thread.
};

/// How many tasks the thread would like next, or `one_large_task`, followed by the records of its last batch.
using Request = Bytes;
constexpr std::uint64_t one_large_task = 0;

enum RecordKind : std::uint32_t { small_record, large_record };

/// Works through large tasks, and then through batches on every thread, until `exchange` has no more.
void work(const bake::Stage& stage, const bake::LargeTasks& large, bake::ThreadScheduler& threads,
          const std::function<Batch(const Request&)>& exchange) {
    for (Request request = bake::to_bytes(one_large_task); large.tasks > 0;) {
        const Batch batch = exchange(request);
        if (batch.size == 0) break;
        request.resize(sizeof one_large_task);
        bake::append_record(request, {large_record, batch.first, large.run(batch.first, threads)});
    }

    const auto work_on_one_thread = [&](std::size_t /*thread*/) {
        // Long enough to hide a round trip to the leader, and short enough to lose little in a crash.
        constexpr double batch_seconds = 0.05;
        Request request = bake::to_bytes(std::uint64_t{1});
        for (Batch batch = exchange(request); batch.size > 0; batch = exchange(request)) {
            const auto start = std::chrono::steady_clock::now();
            request.resize(sizeof(std::uint64_t));
            for (std::uint64_t task = batch.first; task < batch.first + batch.size; ++task) {
                bake::append_record(request, {small_record, task, stage.run(task)});
            }
            const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
            const auto wanted =
                static_cast<std::uint64_t>(1 + batch.size * std::min(4.0, batch_seconds / spent.count()));
            std::memcpy(request.data(), &wanted, sizeof wanted);
        }
        return Bytes();
    };
    threads.run({stage.name, threads.threads(), work_on_one_thread, [](std::size_t, std::span<const std::byte>) {}});
}

void accept_records(const bake::Stage& stage, const bake::LargeTasks& large, std::span<const std::byte> records) {
    const auto accept = [&](const bake::Record& record) {
        (record.stage == large_record ? large.accept : stage.accept)(record.task, record.result);
    };
    if (bake::read_records(records, accept) != records.size())
        throw bake::Error("a message between ranks was damaged.");
}

}  // namespace

MpiChannel::Message Farm::hear_from_follower(const std::function<void()>& while_waiting) {
    MpiChannel::Message message = channel_.receive(while_waiting);
    if (message.tag != failure_tag) return message;
    const std::string_view text(reinterpret_cast<const char*>(message.bytes.data()), message.bytes.size());
    throw bake::Error(fmt::format("on rank {}: {}", message.sender, text));
}

std::optional<Bytes> Farm::start(const bake::Fingerprint& fingerprint, std::optional<Bytes> saved) {
    if (!is_leader()) channel_.send(0, greeting_tag, bake::to_bytes(Greeting{fingerprint, threads_.threads()}));
    for (int heard = 1; is_leader() && heard < channel_.size(); ++heard) {
        const MpiChannel::Message message = hear_from_follower();
        const auto greeting = bake::from_bytes<Greeting>(message.bytes);
        if (greeting.fingerprint != fingerprint) {
            throw bake::Error(
                fmt::format("rank {} has another scene, other settings or another version than rank 0. "
                            "Give every machine the same files.",
                            message.sender));
        }
        follower_threads_ += greeting.threads;
    }
    Bytes goes_on(saved ? 1 : 0);
    channel_.broadcast(goes_on);
    if (goes_on.empty()) return std::nullopt;
    if (!saved) saved.emplace();
    channel_.broadcast(*saved);
    return saved;
}

void Farm::run_together(const bake::Stage& stage, const bake::LargeTasks& large) {
    if (stage.tasks + large.tasks == 0) return;
    ++stages_;
    is_leader() ? lead(stage, large) : follow(stage, large);
}

void Farm::lead(const bake::Stage& stage, const bake::LargeTasks& large) {
    std::mutex mutex;
    std::uint64_t next_task = 0, next_large_task = 0;
    Bytes all_records;
    std::exception_ptr failure;
    const auto exchange = [&](const Request& request) -> Batch {
        const std::scoped_lock lock(mutex);
        if (failure) return {};
        const auto records = std::span(request).subspan(sizeof(std::uint64_t));
        accept_records(stage, large, records);
        all_records.insert(all_records.end(), records.begin(), records.end());
        const auto wanted = bake::from_bytes<std::uint64_t>(request);
        if (wanted == one_large_task) return next_large_task < large.tasks ? Batch{next_large_task++, 1} : Batch{};
        // Batches shrink toward the end, so that all threads finish together.
        const std::uint64_t left = stage.tasks - next_task,
                            fair_share = 1 + left / (4 * (follower_threads_ + threads_.threads()));
        const std::uint64_t size = std::min({wanted, fair_share, left});
        return {std::exchange(next_task, next_task + size), size};
    };
    const auto noting_failure = [&](const auto& function) {
        try {
            function();
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
        }
    };
    const auto stop_on_failure = [&] {
        const std::scoped_lock lock(mutex);
        if (failure) std::rethrow_exception(failure);
    };

    // The leader traces too, while a thread of its own answers the other ranks.
    std::jthread desk([&] {
        noting_failure([&] {
            for (unsigned working = follower_threads_; working > 0;) {
                const MpiChannel::Message request = hear_from_follower(stop_on_failure);
                const Batch batch = exchange(request.bytes);
                stop_on_failure();
                channel_.send(request.sender, batch_tag, bake::to_bytes(batch));
                if (batch.size == 0 && bake::from_bytes<std::uint64_t>(request.bytes) != one_large_task) --working;
            }
        });
    });
    noting_failure([&] { work(stage, large, threads_, exchange); });
    desk.join();
    stop_on_failure();
    result_bytes_ += all_records.size();
    channel_.broadcast(all_records);
}

void Farm::follow(const bake::Stage& stage, const bake::LargeTasks& large) {
    std::mutex mutex;
    work(stage, large, threads_, [&](const Request& request) {
        const std::scoped_lock lock(mutex);
        channel_.send(0, request_tag, request);
        return bake::from_bytes<Batch>(channel_.receive().bytes);
    });
    Bytes all_records;
    channel_.broadcast(all_records);
    accept_records(stage, large, all_records);
}

void Farm::finish() {
    if (!is_leader()) channel_.send(0, farewell_tag, {});
    for (int heard = 1; is_leader() && heard < channel_.size(); ++heard) hear_from_follower();
    channel_.finish();
}

void Farm::fail(std::string_view message) {
    channel_.send(0, failure_tag, std::as_bytes(std::span(message)));
    // The leader may be waiting in a broadcast, where it hears nothing. Then this rank has to speak for itself.
    std::this_thread::sleep_for(std::chrono::seconds(60));
    print_log(fmt::format("error: on rank {}: {}\n", channel_.rank(), message));
    channel_.abort(1);
}

}  // namespace libprobe::programs
