#include "verification.hpp"

#include "libprobe/runtime/probe_set.hpp"
#include "lighting.hpp"
#include "plan.hpp"

namespace libprobe::programs {

Verified verify_bake(const bake::Scene& scene, const bake::Settings& settings, const bake::Baked& baked,
                     std::size_t points, bake::Scheduler& scheduler) {
    const bake::Geometry geometry(scene);
    const bake::Tracer tracer(geometry, settings);
    const auto references =
        bake::trace_references(tracer, baked.report.grids, bake::gather_lighting(scene, settings).lamp_positions(),
                               {.count = points, .seed = settings.seed}, scheduler);
    const auto verify = [&](const runtime::ProbeSet& probes) {
        return bake::verify(references, [&](const Vec3& position) { return probes.sample(position); });
    };
    const auto probes = runtime::ProbeSet::load(baked.file, {.reflections = false});
    if (!probes) throw bake::Error(probes.error().message);
    if (!settings.leak_guard) return {verify(*probes)};
    const runtime::ProbeSet unguarded(bake::without_guard(
        tracer, *probes->snapshot(), references, bake::make_plan(scene, settings).quality, settings.seed, scheduler));
    return {verify(*probes), verify(unguarded)};
}

}  // namespace libprobe::programs
