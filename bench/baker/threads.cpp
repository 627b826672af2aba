// Times every task of a real bake on one thread, and works out what more threads could make of them. It is a
// simulation: it knows the barriers between stages and the serial work, but not what threads lose to each other in
// memory or cache.

#include <fmt/core.h>

#include <map>
#include <queue>

#include "benchmarks.hpp"
#include "pipeline/pipeline.hpp"

namespace libprobe::bench {
namespace {

using namespace bake;

struct StageTimes {
    std::string name;
    double serial_before = 0;  ///< Since the last stage.
    std::vector<double> tasks;
    double accepting = 0;  ///< Which one thread does at a time.

    /// Each task goes to the first thread that is free, as the thread scheduler has it.
    [[nodiscard]] double seconds_on(unsigned threads) const {
        std::priority_queue<double, std::vector<double>, std::greater<>> free_at({}, std::vector<double>(threads));
        double end = accepting;
        for (const double task : tasks) {
            const double done = free_at.top() + task;
            free_at.pop();
            free_at.push(done);
            end = std::max(end, done);
        }
        return end;
    }
};

class RecordingScheduler final : public Scheduler {
public:
    void run(const Stage& stage) override {
        StageTimes times{stage.name, lap()};
        for (std::size_t task = 0; task < stage.tasks; ++task) {
            const Bytes result = stage.run(task);
            const double running = lap();
            stage.accept(task, result);
            const double accepting = lap();
            times.tasks.push_back(running + accepting);
            times.accepting += accepting;
        }
        stages.push_back(std::move(times));
    }

    /// The seconds since the last call.
    double lap() {
        const double now = process_seconds();
        return now - std::exchange(last_, now);
    }

    std::vector<StageTimes> stages;

private:
    double last_ = process_seconds();
};

}  // namespace

void simulate_threads(const Scene& scene, const Settings& settings) {
    RecordingScheduler recorder;
    const Plan plan = make_plan(scene, settings);
    const World world(scene, settings);
    recorder.stages.push_back({"preparing", recorder.lap()});
    Supervisor supervisor(recorder, {});
    (void)run_pipeline(world, settings, plan, supervisor);
    recorder.stages.push_back({"writing", recorder.lap()});

    const auto total = [&](unsigned threads) {
        double seconds = 0;
        for (const StageTimes& stage : recorder.stages) seconds += stage.serial_before + stage.seconds_on(threads);
        return seconds;
    };
    std::string speedups, losses;
    for (const unsigned threads : {2, 8, 16, 32, 64})
        speedups += fmt::format(R"({}"{}": {:.2f})", speedups.empty() ? "" : ", ", threads, total(1) / total(threads));
    // What each kind of stage adds to a perfect share of the time.
    constexpr unsigned workstation = 16;
    std::map<std::string, std::array<double, 2>> lost;
    for (const StageTimes& stage : recorder.stages) {
        lost[stage.name][0] += stage.serial_before * (1 - 1.0 / workstation);
        lost[stage.name][1] += stage.seconds_on(workstation) - stage.seconds_on(1) / workstation;
    }
    for (const auto& [name, seconds] : lost) {
        losses += fmt::format(R"({}"{}": {{"serial": {:.2f}, "waiting": {:.2f}}})", losses.empty() ? "" : ", ", name,
                              seconds[0], seconds[1]);
    }
    fmt::print(R"({{"seconds": {:.1f}, "stages": {}, "speedup": {{{}}}, "seconds_lost_at_16": {{{}}}}})", total(1),
               recorder.stages.size(), speedups, losses);
}

}  // namespace libprobe::bench
