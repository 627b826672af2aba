#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "libprobe/bake/bake.hpp"
#include "schedule/checkpoint.hpp"
#include "schedule/progress_meter.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake {

/// Stands between a bake and the scheduler that does its work. It skips the tasks that a checkpoint has, saves the
/// others, reports progress, and keeps the time. While it lives, poll_stop() answers for it in its tasks and on the
/// thread that made it.
class Supervisor final : public Scheduler {
public:
    /// `on_progress` may be empty.
    Supervisor(Scheduler& workers, std::function<bool(const Progress&)> on_progress, Forecast forecast = {1, 1});

    /// Before the first stage. `saved` comes from Checkpoint::resume(). `checkpoint` may be null.
    void resume(Bytes saved, Checkpoint* checkpoint);
    /// Shows work that is no stage, such as loading.
    void announce(const std::string& name);
    /// Shows that all is done. It is then too late to stop.
    void finish();

    /// As Forecast::expect().
    void expect(std::string_view stage, double rays);
    /// For its other members, between stages.
    [[nodiscard]] Forecast& forecast() { return meter_.forecast(); }

    void run(const Stage& stage) override { run_together(stage, {}); }
    void run_together(const Stage& stage, const LargeTasks& large) override;

    /// Goes before the names of the stages that follow, in their progress.
    void set_heading(std::string heading) { heading_ = std::move(heading); }

    /// Adds the time since the last call to that of `name`, along with whatever the bake did between stages.
    void finish_step(const std::string& name);

    [[nodiscard]] const std::vector<StageTime>& seconds() const { return seconds_; }
    /// Spent outside any stage, and so on one thread of every machine.
    [[nodiscard]] double serial_seconds() const;

private:
    using Clock = std::chrono::steady_clock;

    class LargeTaskReporter;

    /// Accepts the saved results of stage `number`, and returns the tasks that are left.
    std::vector<std::size_t> replay(std::uint32_t number, std::size_t tasks, const Accept& accept);
    void save(const Record& record);
    void start_stage(const std::string& name, const std::string& suffix, std::size_t done, std::size_t total);
    void finish_task();
    /// Reports the last progress again if all has been quiet for a while, which gives the caller the chance to stop.
    void poll(std::uint32_t rays);
    /// Holds `mutex_`.
    void tell_progress();

    Scheduler& workers_;
    Bytes saved_;
    std::map<std::uint32_t, std::vector<Record>> saved_by_stage_;
    Checkpoint* checkpoint_ = nullptr;
    std::function<bool(const Progress&)> on_progress_;
    std::string heading_;
    ProgressMeter meter_;
    /// For the members above: other machines' results come in while this one reports on a large task.
    std::mutex mutex_;
    std::uint32_t next_stage_ = 0;
    Clock::time_point step_start_ = Clock::now();
    std::chrono::duration<double> in_stages_{};
    std::vector<StageTime> seconds_;

    std::atomic<std::uint64_t> rays_ = 0;  ///< That the meter has not been told of.
    std::atomic<Clock::time_point> last_told_ = Clock::now();
    std::atomic<bool> is_stopped_ = false;
    Poll poll_ = [this](std::uint32_t rays) { poll(rays); };
    StopPoll between_stages_{poll_};
};

}  // namespace libprobe::bake
