#include "verification.hpp"

#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::programs {

Verified verify_bake(const bake::World& world, const bake::Settings& settings, const bake::Plan& plan,
                     const bake::Baked& baked, std::size_t points, bake::Scheduler& scheduler) {
    const auto references =
        bake::trace_references(world, baked.report.grids, {.count = points, .seed = settings.seed}, scheduler);
    const auto verify = [&](const runtime::ProbeSet& probes) {
        return bake::verify(references, [&](const Vec3& position) { return probes.sample(position); });
    };
    const auto probes = runtime::ProbeSet::load(baked.file, {.reflections = false});
    if (!probes) throw bake::Error(probes.error().message);
    if (!settings.leak_guard) return {verify(*probes)};
    const runtime::ProbeSet unguarded(
        bake::without_guard(world.tracer(), *probes->snapshot(), references, plan.quality, settings.seed, scheduler));
    return {verify(*probes), verify(unguarded)};
}

}  // namespace libprobe::programs
