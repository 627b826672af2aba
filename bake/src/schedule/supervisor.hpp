#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "libprobe/bake/bake.hpp"
#include "schedule/checkpoint.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake {

/// Stands between a bake and the scheduler that does its work. It skips the tasks that a checkpoint has, saves the
/// others, reports progress, and keeps the time. While it lives, poll_stop() answers for it in its tasks and on the
/// thread that made it.
class Supervisor final : public Scheduler {
public:
    /// `saved` comes from Checkpoint::resume(). `checkpoint` may be null, and `on_progress` empty.
    Supervisor(Scheduler& workers, Bytes saved, Checkpoint* checkpoint,
               std::function<bool(const Progress&)> on_progress);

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
    void report(const Progress& progress);
    /// Reports the last progress again if all has been quiet for a while, which gives the caller the chance to stop.
    void poll();
    /// Holds `mutex_`.
    void tell_progress();

    Scheduler& workers_;
    Bytes saved_;
    std::map<std::uint32_t, std::vector<Record>> saved_by_stage_;
    Checkpoint* checkpoint_;
    std::function<bool(const Progress&)> on_progress_;
    std::string heading_;
    /// For the two above: other machines' results come in while this one reports on a large task.
    std::mutex mutex_;
    std::uint32_t next_stage_ = 0;
    Clock::time_point step_start_ = Clock::now();
    std::chrono::duration<double> in_stages_{};
    std::vector<StageTime> seconds_;

    std::string stage_ = "preparing";  ///< Of the last progress, with its heading.
    std::size_t done_ = 0, total_ = 1;
    std::atomic<Clock::time_point> last_told_ = Clock::now();
    std::atomic<bool> is_stopped_ = false;
    std::function<void()> poll_ = [this] { poll(); };
    StopPoll between_stages_{poll_};
};

}  // namespace libprobe::bake
