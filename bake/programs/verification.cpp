#include "verification.hpp"

#include "libprobe/runtime/probe_set.hpp"
#include "lighting.hpp"

namespace libprobe::programs {

Verified verify_bake(const bake::Scene& scene, const bake::Settings& settings, const bake::Baked& baked,
                     std::size_t points, bake::Scheduler& scheduler) {
    const bake::Geometry geometry(scene);
    const bake::Tracer tracer(geometry, settings);
    const auto references =
        bake::trace_references(tracer, baked.report.grids, bake::gather_lighting(scene, settings).lamp_positions(),
                               {.count = points, .seed = settings.seed}, scheduler);
    const auto verify_with = [&](bool leak_guard) {
        const auto probes = runtime::ProbeSet::load(baked.file, {.reflections = false, .leak_guard = leak_guard});
        if (!probes) throw bake::Error(probes.error().message);
        return bake::verify(references, [&](const Vec3& position) { return probes->sample(position); });
    };
    return {verify_with(true), settings.leak_guard ? std::optional(verify_with(false)) : std::nullopt};
}

}  // namespace libprobe::programs
