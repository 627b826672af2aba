#pragma once

#include <chrono>
#include <string>

#include "libprobe/bake/bake.hpp"
#include "schedule/forecast.hpp"

namespace libprobe::bake {

/// Turns the stages of a job, and the rays that they cast, into one bar. One thread at a time uses it.
class ProgressMeter {
public:
    using Clock = std::chrono::steady_clock;

    explicit ProgressMeter(Forecast forecast) : forecast_(std::move(forecast)) {}

    [[nodiscard]] Forecast& forecast() { return forecast_; }

    /// `title` is shown in place of `name`. The tasks that are `done` took no time, and say nothing of the pace.
    void start_stage(std::string name, std::string title, std::size_t done, std::size_t total, Clock::time_point now);
    void finish_task() { ++done_; }
    void finish_job() { share_ = 1, done_ = total_; }

    /// `rays` were cast since the last call. The result points into the meter.
    [[nodiscard]] Progress read(double rays, Clock::time_point now);

private:
    Forecast forecast_;
    std::string name_, title_;
    std::size_t done_at_start_ = 0, done_ = 0, total_ = 1;
    Clock::time_point stage_start_;
    std::optional<Clock::time_point> last_read_;
    double share_ = 0;
};

}  // namespace libprobe::bake
