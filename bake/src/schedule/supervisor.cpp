#include "schedule/supervisor.hpp"

#include <fmt/core.h>

#include <atomic>

namespace libprobe::bake {

/// Reports the progress of the stages within a large task.
class Supervisor::LargeTaskReporter final : public Scheduler {
public:
    LargeTaskReporter(Supervisor& supervisor, Scheduler& machine, std::size_t task, std::size_t tasks)
        : supervisor_(supervisor), machine_(machine), suffix_(fmt::format(" {}/{}", task + 1, tasks)) {}

    void run(const Stage& stage) override {
        supervisor_.start_stage(stage.name, suffix_, 0, stage.tasks);
        const auto accept = [&](std::size_t task, std::span<const std::byte> result) {
            stage.accept(task, result);
            supervisor_.finish_task();
        };
        const auto run_task = [&](std::size_t task) {
            const StopPoll polling(supervisor_.poll_);
            return stage.run(task);
        };
        machine_.run({stage.name, stage.tasks, run_task, accept});
    }

private:
    Supervisor& supervisor_;
    Scheduler& machine_;
    std::string suffix_;
};

Supervisor::Supervisor(Scheduler& workers, std::function<bool(const Progress&)> on_progress, Forecast forecast)
    : workers_(workers), on_progress_(std::move(on_progress)), meter_(std::move(forecast)) {}

void Supervisor::resume(Bytes saved, Checkpoint* checkpoint) {
    saved_ = std::move(saved), checkpoint_ = checkpoint;
    read_records(saved_, [&](const Record& record) { saved_by_stage_[record.stage].push_back(record); });
}

void Supervisor::run_together(const Stage& stage, const LargeTasks& large) {
    const auto start = Clock::now();
    const std::uint32_t number = next_stage_++, large_number = next_stage_++;
    const auto accept_saved = [&](std::size_t task, std::span<const std::byte> result) {
        stage.accept(task, result);
        if (stage.note_resumed) stage.note_resumed(task);
    };
    const std::vector<std::size_t> left = replay(number, stage.tasks, accept_saved),
                                   large_left = replay(large_number, large.tasks, large.accept);

    start_stage(stage.name, "", stage.tasks - left.size(), stage.tasks);
    std::atomic<bool> shows_large_task = false;
    const auto run_small = [&](std::size_t i) {
        const StopPoll polling(poll_);
        return stage.run(left[i]);
    };
    const auto accept_small = [&](std::size_t i, std::span<const std::byte> result) {
        stage.accept(left[i], result);
        if (stage.is_saved) save({number, left[i], result});
        if (!shows_large_task) finish_task();
    };
    const auto run_large = [&](std::size_t i, Scheduler& machine) {
        LargeTaskReporter reporter(*this, machine, large_left[i], large.tasks);
        const StopPoll polling(poll_);
        shows_large_task = true;
        return large.run(large_left[i], reporter);
    };
    const auto accept_large = [&](std::size_t i, std::span<const std::byte> result) {
        large.accept(large_left[i], result);
        save({large_number, large_left[i], result});
    };
    workers_.run_together({stage.name, left.size(), run_small, accept_small},
                          {large_left.size(), run_large, accept_large});
    in_stages_ += Clock::now() - start;
}

std::vector<std::size_t> Supervisor::replay(std::uint32_t number, std::size_t tasks, const Accept& accept) {
    std::vector<bool> is_done(tasks);
    for (const Record& record : saved_by_stage_[number]) {
        if (record.task >= tasks || is_done[record.task]) continue;
        is_done[record.task] = true;
        accept(record.task, record.result);
    }
    saved_by_stage_.erase(number);
    std::vector<std::size_t> left;
    for (std::size_t task = 0; task < tasks; ++task) {
        if (!is_done[task]) left.push_back(task);
    }
    return left;
}

void Supervisor::save(const Record& record) {
    const std::scoped_lock lock(mutex_);
    if (checkpoint_ != nullptr) checkpoint_->add(record);
}

void Supervisor::start_stage(const std::string& name, const std::string& suffix, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    meter_.start_stage(name, heading_ + name + suffix, done, total, Clock::now());
    tell_progress();
}

void Supervisor::finish_task() {
    const std::scoped_lock lock(mutex_);
    meter_.finish_task();
    tell_progress();
}

void Supervisor::announce(const std::string& name) {
    start_stage(name, "", 0, 1);
}

void Supervisor::finish() {
    meter_.finish_job();
    if (on_progress_) on_progress_(meter_.read(0, Clock::now()));
}

void Supervisor::expect(std::string_view stage, double rays) {
    const std::scoped_lock lock(mutex_);
    meter_.forecast().expect(stage, rays);
}

void Supervisor::poll(std::uint32_t rays) {
    rays_ += rays;
    constexpr std::chrono::milliseconds longest_quiet(200);
    if (!is_stopped_ && Clock::now() - last_told_.load() < longest_quiet) return;
    const std::scoped_lock lock(mutex_);
    tell_progress();
}

void Supervisor::tell_progress() {
    static const Poll ignore = [](std::uint32_t /*rays*/) {};
    const StopPoll in_callback(ignore);  // It may cast rays of its own, and the mutex is held.
    if (checkpoint_ != nullptr) checkpoint_->save_if_due();
    if (on_progress_ && !is_stopped_)
        is_stopped_ = !on_progress_(meter_.read(static_cast<double>(rays_.exchange(0)), Clock::now()));
    last_told_ = Clock::now();
    if (!is_stopped_) return;
    // At once, since whoever asked to stop may not wait for the tasks that are still running.
    if (checkpoint_ != nullptr) checkpoint_->save();
    throw Cancelled();
}

void Supervisor::finish_step(const std::string& name) {
    auto step = std::ranges::find(seconds_, name, &StageTime::stage);
    if (step == seconds_.end()) step = seconds_.insert(step, {name, 0});
    const auto now = Clock::now();
    step->seconds += std::chrono::duration<double>(now - std::exchange(step_start_, now)).count();
}

double Supervisor::serial_seconds() const {
    double total = 0;
    for (const StageTime& step : seconds_) total += step.seconds;
    return total - in_stages_.count();
}

}  // namespace libprobe::bake
