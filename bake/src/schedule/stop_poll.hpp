#pragma once

// A task may run for minutes, and a user who stops a bake waits for no more than a moment. So long work polls.

#include <cstdint>
#include <functional>
#include <utility>

namespace libprobe::bake {

/// Throws Cancelled to stop the work. It is told of the rays that its thread has cast since the last call.
using Poll = std::function<void(std::uint32_t rays)>;

inline void poll_stop(std::uint32_t rays = 0);

/// While one lives, poll_stop() on its thread calls `poll`.
class StopPoll {
public:
    explicit StopPoll(const Poll& poll) : outer_(std::exchange(current, &poll)) {}
    ~StopPoll() { current = outer_; }
    StopPoll(const StopPoll&) = delete;
    StopPoll& operator=(const StopPoll&) = delete;

private:
    friend void poll_stop(std::uint32_t rays);

    static inline thread_local const Poll* current = nullptr;
    const Poll* outer_;
};

/// Call it at least every tenth of a second, from code that an exception may leave.
inline void poll_stop(std::uint32_t rays) {
    if (StopPoll::current != nullptr) (*StopPoll::current)(rays);
}

/// The same for each ray, which takes about a microsecond.
inline void poll_stop_now_and_then() {
    constexpr std::uint32_t rays_per_poll = 4096;
    static thread_local std::uint32_t rays = 0;
    if (++rays % rays_per_poll == 0) poll_stop(rays_per_poll);
}

}  // namespace libprobe::bake
