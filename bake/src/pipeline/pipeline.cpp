#include "pipeline/pipeline.hpp"

#include "core/file_format.hpp"
#include "probes/light_probes.hpp"
#include "reflections/reflection_probes.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {
namespace {

using Receivers = std::vector<std::unique_ptr<Receiver>>;

Receivers receivers_of(const BakeContext& context) {
    Receivers receivers;
    receivers.push_back(light_probes(context));
    receivers.push_back(reflection_probes(context));
    return receivers;
}

/// Large tasks wait for a stage of small ones, which then keeps busy the machines that finish first.
/// Returns how many small tasks of the first receiver the checkpoint had.
std::size_t gather_all(const Receivers& receivers, Supervisor& supervisor) {
    std::vector<Stage> small;
    std::vector<LargeTasks> large;
    for (const auto& receiver : receivers) {
        Gathering gathering = receiver->gather();
        if (gathering.small.tasks > 0) small.push_back(std::move(gathering.small));
        if (gathering.large.tasks > 0) large.push_back(std::move(gathering.large));
    }
    small.resize(std::max(small.size(), large.size()), {.name = "gathering"});
    large.resize(small.size());
    std::size_t resumed = 0;
    for (std::size_t i = 0; i < small.size(); ++i) {
        supervisor.run_together(small[i], large[i]);
        if (i == 0) resumed = supervisor.resumed_tasks();
    }
    supervisor.finish_step("trace");
    return resumed;
}

}  // namespace

Baked run_pipeline(const World& world, const Settings& settings, const Plan& plan, Supervisor& supervisor) {
    supervisor.finish_step("prepare");
    const Receivers receivers = receivers_of({world, settings, plan, supervisor});
    Report report = plan.report;
    BakedLevel level;

    for (const auto& receiver : receivers) receiver->place();
    report.resumed_probes = gather_all(receivers, supervisor);
    for (const auto& receiver : receivers) receiver->encode();
    for (const auto& receiver : receivers) receiver->write(level, report);

    report.seconds = supervisor.seconds();
    return {write_probe_file(level), std::move(report)};
}

Baked bake(const Scene& scene, const Settings& settings, const Execution& execution) {
    const Plan plan = make_plan(scene, settings);
    ThreadScheduler threads(execution.threads);
    if (execution.checkpoint.empty()) {
        Supervisor supervisor(threads, {}, nullptr, execution.on_progress);
        return run_pipeline(World(scene, plan.lighting, settings.materials), settings, plan, supervisor);
    }
    Checkpoint checkpoint(execution.checkpoint, execution.checkpoint_seconds);
    Supervisor supervisor(threads, checkpoint.resume(fingerprint(scene, settings)), &checkpoint, execution.on_progress);
    Baked baked = run_pipeline(World(scene, plan.lighting, settings.materials), settings, plan, supervisor);
    baked.report.warnings.insert(baked.report.warnings.end(), checkpoint.warnings().begin(),
                                 checkpoint.warnings().end());
    return baked;
}

}  // namespace libprobe::bake
