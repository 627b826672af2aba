#include "pipeline/pipeline.hpp"

#include "core/file_format.hpp"
#include "diagnosis/diagnosis.hpp"
#include "io/warnings.hpp"
#include "lightmaps/lightmaps.hpp"
#include "pipeline/passes.hpp"
#include "probes/light_probes.hpp"
#include "reflections/reflection_probes.hpp"

namespace libprobe::bake {
namespace {

Receivers receivers_of(const BakeContext& context) {
    Receivers receivers;
    receivers.push_back(light_probes(context));
    receivers.push_back(reflection_probes(context));
    if (context.settings.lightmaps) receivers.push_back(lightmaps(context, *context.settings.lightmaps));
    return receivers;
}

void write_groups(BakedGroups groups, BakedLevel& level, Report& report) {
    report.light_groups = std::move(groups.reports);
    if (report.light_groups.back().seconds == 0) report.light_groups.pop_back();  // No light is always on.
    level.groups = std::make_shared<LightGroups>(std::move(groups.stored));
}

}  // namespace

Baked run_pipeline(const World& world, const Settings& settings, const Plan& plan, Supervisor& supervisor,
                   Rebake* rebake) {
    supervisor.finish_step("prepare");
    // Probes are placed for all the light that a game may turn on.
    std::optional<World> all_on;
    std::optional<BakedGroups> groups;
    if (const std::size_t count = plan.grouped.groups.size(); count > 0) {
        all_on.emplace(world, plan.grouped.mix(std::vector(count, Rgb{1, 1, 1})));
        groups.emplace();
    }
    Settings seeded = settings;
    if (rebake != nullptr) seeded.seed = rebake->seed(settings.seed);
    const BakeContext context{all_on ? *all_on : world, seeded, plan, supervisor, rebake};
    const Receivers receivers = receivers_of(context);
    Report report = plan.report;
    report.warnings.clear();

    run_passes(context, receivers, groups ? &*groups : nullptr, report);
    for (const auto& receiver : receivers) receiver->encode();
    report.is_preview |= rebake != nullptr && rebake->is_rough();
    BakedLevel level{.is_preview = report.is_preview};
    for (const auto& receiver : receivers) receiver->write(level, report);
    if (groups) write_groups(std::move(*groups), level, report);

    index_volumes(level);
    diagnose_baked_light(level, plan, report);
    publish_warnings(report, settings.silence);
    if (rebake != nullptr) report.rebake = rebake->report;
    report.seconds = supervisor.seconds();
    return {write_probe_file(level), std::move(report)};
}

}  // namespace libprobe::bake
