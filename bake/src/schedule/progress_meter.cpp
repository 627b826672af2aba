#include "schedule/progress_meter.hpp"

#include <algorithm>
#include <utility>

namespace libprobe::bake {

void ProgressMeter::start_stage(std::string name, std::string title, std::size_t done, std::size_t total,
                                Clock::time_point now) {
    name_ = std::move(name), title_ = std::move(title);
    done_at_start_ = done_ = done, total_ = total;
    stage_start_ = now;
}

Progress ProgressMeter::read(double rays, Clock::time_point now) {
    using Seconds = std::chrono::duration<double>;
    const double step = Seconds(now - std::exchange(last_read_, now).value_or(now)).count();
    forecast_.count(name_, rays, step);
    if (share_ == 1) return {title_, done_, total_, 1, 0};

    // The task under way counts as done, so that a stage has a pace before its first result.
    const auto timed = static_cast<double>(done_ - done_at_start_ + 1), left = static_cast<double>(total_ - done_);
    const double stage_seconds = Seconds(now - stage_start_).count() * left / timed;
    // A part that has outlasted its forecast still takes some time.
    constexpr double least_left = 0.5;
    const double seconds_left = std::max(forecast_.seconds_left(name_, stage_seconds), least_left);
    // The rest of the bar is spread over the time that is left. So a forecast that grows slows it, but never moves it
    // back.
    constexpr double nearly_full = 0.999;
    share_ += (nearly_full - share_) * step / (step + seconds_left);
    return {title_, done_, total_, static_cast<float>(share_), seconds_left};
}

}  // namespace libprobe::bake
