#include "schedule/supervisor.hpp"

namespace libprobe::bake {

Supervisor::Supervisor(Scheduler& workers, Bytes saved, Checkpoint* checkpoint,
                       std::function<bool(const Progress&)> on_progress)
    : workers_(workers), saved_(std::move(saved)), checkpoint_(checkpoint), on_progress_(std::move(on_progress)) {
    read_records(saved_, [&](const Record& record) { saved_by_stage_[record.stage].push_back(record); });
}

void Supervisor::run(const Stage& stage) {
    const auto start = Clock::now();
    constexpr std::uint32_t unsaved = ~0U;
    const std::uint32_t number = row_label_ ? unsaved : next_stage_++;

    std::vector<bool> is_done(stage.tasks);
    for (const Record& record : saved_by_stage_[number]) {
        if (record.task >= stage.tasks || is_done[record.task]) continue;
        is_done[record.task] = true;
        stage.accept(record.task, record.result);
    }
    saved_by_stage_.erase(number);
    std::vector<std::size_t> left;
    for (std::size_t task = 0; task < stage.tasks; ++task) {
        if (!is_done[task]) left.push_back(task);
    }
    resumed_tasks_ = stage.tasks - left.size();

    const std::string name = row_label_ ? stage.name + " " + *row_label_ : stage.name;
    Progress progress{name, resumed_tasks_, stage.tasks};
    report(progress);
    const auto accept = [&](std::size_t i, std::span<const std::byte> result) {
        stage.accept(left[i], result);
        if (checkpoint_ != nullptr && number != unsaved) checkpoint_->add({number, left[i], result});
        ++progress.done;
        report(progress);
    };
    workers_.run({stage.name, left.size(), [&](std::size_t i) { return stage.run(left[i]); }, accept});
    in_stages_ += Clock::now() - start;
}

Bytes Supervisor::run_as_one(const std::string& label, const std::function<Bytes()>& stages) {
    const std::uint32_t number = next_stage_++;
    if (const auto saved = saved_by_stage_.find(number); saved != saved_by_stage_.end()) {
        return {saved->second[0].result.begin(), saved->second[0].result.end()};
    }
    row_label_ = label;
    Bytes outcome = stages();
    row_label_.reset();
    if (checkpoint_ != nullptr) checkpoint_->add({number, 0, outcome});
    return outcome;
}

void Supervisor::report(const Progress& progress) {
    if (checkpoint_ != nullptr) checkpoint_->save_if_due();
    if (!on_progress_ || on_progress_(progress)) return;
    // At once, since whoever asked to stop may not wait for the tasks that are still running.
    if (checkpoint_ != nullptr) checkpoint_->save();
    throw Cancelled();
}

void Supervisor::finish_step(const std::string& name) {
    const auto now = Clock::now();
    seconds_.push_back({name, std::chrono::duration<double>(now - std::exchange(step_start_, now)).count()});
}

double Supervisor::serial_seconds() const {
    double total = 0;
    for (const StageTime& step : seconds_) total += step.seconds;
    return total - in_stages_.count();
}

}  // namespace libprobe::bake
