#pragma once

// A task may run for minutes, and a user who stops a bake waits for no more than a moment. So long work polls.

#include <cstdint>
#include <functional>
#include <utility>

namespace libprobe::bake {

/// While one lives, poll_stop() on its thread calls `poll`, which throws Cancelled to stop the work.
class StopPoll {
public:
    explicit StopPoll(const std::function<void()>& poll) : outer_(std::exchange(current, &poll)) {}
    ~StopPoll() { current = outer_; }
    StopPoll(const StopPoll&) = delete;
    StopPoll& operator=(const StopPoll&) = delete;

private:
    friend void poll_stop();

    static inline thread_local const std::function<void()>* current = nullptr;
    const std::function<void()>* outer_;
};

/// Call it at least every tenth of a second, from code that an exception may leave.
inline void poll_stop() {
    if (StopPoll::current != nullptr) (*StopPoll::current)();
}

/// The same for each step of a loop whose steps take about a microsecond, such as rays.
inline void poll_stop_now_and_then() {
    static thread_local std::uint32_t steps = 0;
    if (++steps % 4096 == 0) poll_stop();
}

}  // namespace libprobe::bake
