#pragma once

#include <chrono>
#include <map>

#include "libprobe/bake/bake.hpp"
#include "schedule/checkpoint.hpp"

namespace libprobe::bake {

/// Stands between a bake and the scheduler that does its work. It skips the tasks that a checkpoint has, saves the
/// others, reports progress, and keeps the time.
class Supervisor final : public Scheduler {
public:
    /// `saved` comes from Checkpoint::resume(). `checkpoint` may be null, and `on_progress` empty.
    Supervisor(Scheduler& workers, Bytes saved, Checkpoint* checkpoint,
               std::function<bool(const Progress&)> on_progress);

    void run(const Stage& stage) override;

    /// For a row of stages whose results are large and whose outcome is small: saves only what `stages` returns, and
    /// does not call it if the checkpoint has that. `label` follows their names in the progress.
    Bytes run_as_one(const std::string& label, const std::function<Bytes()>& stages);

    /// Books the time since the last call under `name`, along with whatever the bake did between stages.
    void finish_step(const std::string& name);

    [[nodiscard]] const std::vector<StageTime>& seconds() const { return seconds_; }
    /// Spent outside any stage, and so on one thread of every machine.
    [[nodiscard]] double serial_seconds() const;
    /// Tasks of the latest stage that came from the checkpoint.
    [[nodiscard]] std::size_t resumed_tasks() const { return resumed_tasks_; }

private:
    using Clock = std::chrono::steady_clock;

    void report(const Progress& progress);

    Scheduler& workers_;
    Bytes saved_;
    std::map<std::uint32_t, std::vector<Record>> saved_by_stage_;
    Checkpoint* checkpoint_;
    std::function<bool(const Progress&)> on_progress_;
    std::uint32_t next_stage_ = 0;
    std::optional<std::string> row_label_;  ///< Set within run_as_one().
    std::size_t resumed_tasks_ = 0;
    Clock::time_point step_start_ = Clock::now();
    std::chrono::duration<double> in_stages_{};
    std::vector<StageTime> seconds_;
};

}  // namespace libprobe::bake
