#include "pipeline/pipeline.hpp"

#include "core/file_format.hpp"
#include "diagnosis/diagnosis.hpp"
#include "io/warnings.hpp"
#include "lightmaps/lightmaps.hpp"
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
    if (context.settings.lightmaps) receivers.push_back(lightmaps(context, *context.settings.lightmaps));
    return receivers;
}

std::vector<Viewpoint> place_all(const Receivers& receivers) {
    std::vector<Viewpoint> viewpoints;
    for (const auto& receiver : receivers) std::ranges::copy(receiver->place(), std::back_inserter(viewpoints));
    return viewpoints;
}

/// Null for Transport::paths.
std::unique_ptr<SharedLight> solve_for(std::span<const Viewpoint> viewpoints, const BakeContext& bake, Report& report) {
    if (bake.plan.transport == Transport::paths || viewpoints.empty()) return nullptr;
    auto shared = std::make_unique<SharedLight>(bake.world.tracer(), viewpoints,
                                                SolveQuality{bake.plan.quality.error, bake.plan.quality.max_samples,
                                                             bake.settings.darkest_lux, solve_seed(bake.settings)});
    shared->solve().run(bake.supervisor);
    report.darkest_lux = shared->darkest_lux();
    report.solve_cells = shared->cells();
    report.solve_rays = shared->rays();
    bake.supervisor.finish_step("solve");
    return shared;
}

/// Large tasks wait for a stage of small ones, which then keeps busy the machines that finish first.
void gather_all(const Receivers& receivers, const SharedLight* shared, Supervisor& supervisor) {
    std::vector<Stage> small;
    std::vector<LargeTasks> large;
    for (const auto& receiver : receivers) {
        Gathering gathering = receiver->gather(shared);
        if (gathering.small.tasks > 0) small.push_back(std::move(gathering.small));
        if (gathering.large.tasks > 0) large.push_back(std::move(gathering.large));
    }
    small.resize(std::max(small.size(), large.size()), {.name = "gathering"});
    large.resize(small.size());
    for (std::size_t i = 0; i < small.size(); ++i) supervisor.run_together(small[i], large[i]);
    supervisor.finish_step("trace");
}

}  // namespace

Baked run_pipeline(const World& world, const Settings& settings, const Plan& plan, Supervisor& supervisor) {
    supervisor.finish_step("prepare");
    const BakeContext context{world, settings, plan, supervisor};
    const Receivers receivers = receivers_of(context);
    Report report = plan.report;
    report.warnings.clear();
    BakedLevel level{.is_preview = settings.preview};

    std::unique_ptr<SharedLight> shared = solve_for(place_all(receivers), context, report);
    gather_all(receivers, shared.get(), supervisor);
    for (const auto& receiver : receivers) receiver->refine(shared.get());
    shared.reset();
    for (const auto& receiver : receivers) receiver->encode();
    for (const auto& receiver : receivers) receiver->write(level, report);

    index_volumes(level);
    // From receivers that do not call warn().
    for (const std::string& message : report.warnings) report.diagnostics.push_back({"other", "", message});
    diagnose_baked_light(level, plan, report);
    publish_warnings(report, settings.silence);
    report.seconds = supervisor.seconds();
    return {write_probe_file(level), std::move(report)};
}

Report diagnose(const Scene& scene, const Settings& settings) {
    Plan plan = make_plan(scene, settings);
    check_memory(scene, plan);
    diagnose_level(World(scene, plan.lighting, settings.materials), settings, plan);
    return plan.report;
}

Baked bake(const Scene& scene, const Settings& settings, const Execution& execution) {
    Plan plan = make_plan(scene, settings);
    check_memory(scene, plan);
    ThreadScheduler threads(execution.threads);
    std::optional<Checkpoint> checkpoint;
    if (!execution.checkpoint.empty()) checkpoint.emplace(execution.checkpoint, execution.checkpoint_seconds);
    Supervisor supervisor(threads, checkpoint ? checkpoint->resume(fingerprint(scene, settings)) : Bytes(),
                          checkpoint ? &*checkpoint : nullptr, execution.on_progress);
    const World world(scene, plan.lighting, settings.materials);
    diagnose_level(world, settings, plan);
    Baked baked = run_pipeline(world, settings, plan, supervisor);
    if (checkpoint) std::ranges::move(checkpoint->take_warnings(), std::back_inserter(baked.report.diagnostics));
    publish_warnings(baked.report, settings.silence);
    return baked;
}

}  // namespace libprobe::bake
