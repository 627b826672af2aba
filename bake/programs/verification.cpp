#include "verification.hpp"

#include "libprobe/runtime/lightmaps.hpp"
#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::programs {
namespace {

/// Where each volume is meant to answer. A dense one stands in the middle of its cells.
std::vector<Box> served_boxes(const bake::Plan& plan) {
    std::vector<Box> boxes;
    for (const auto& [name, grid, bricks] : plan.volumes) {
        const Vec3 half_cell = Vec3{grid.spacing(0), grid.spacing(1), grid.spacing(2)} * 0.5f;
        boxes.push_back(bricks ? bricks->lattice.bounds
                               : Box{grid.bounds.min - half_cell, grid.bounds.max + half_cell});
    }
    return boxes;
}

}  // namespace

Verified verify_bake(const bake::World& world, const bake::Settings& settings, const bake::Plan& plan,
                     const bake::Baked& baked, std::size_t points, bake::Scheduler& scheduler) {
    const bake::ReferenceOptions options{.count = points, .seed = settings.seed};
    const auto standing = bake::trace_standing_references(
        world, served_boxes(plan), world.space().at_scale_of(plan.volumes[0].grid).unit, options, scheduler);
    const auto anywhere = bake::trace_references(world, baked.report.grids, options, scheduler);
    const auto verify = [](std::span<const bake::ReferenceProbe> references, const runtime::ProbeSet& probes) {
        return bake::verify(references, [&](const Vec3& position) { return probes.sample(position); });
    };
    const auto probes = runtime::ProbeSet::load(baked.file, {.reflections = false});
    if (!probes) throw bake::Error(probes.error().message);
    Verified verified{verify(standing, *probes), verify(anywhere, *probes)};
    if (settings.leak_guard) {
        verified.unguarded =
            verify(anywhere, runtime::ProbeSet(bake::without_guard(world.tracer(), *probes->snapshot(), anywhere,
                                                                   plan.quality, settings.seed, scheduler)));
    }
    const auto lightmaps = runtime::load_lightmaps(baked.file);
    if (!lightmaps) throw bake::Error(lightmaps.error().message);
    if (!lightmaps->pages.empty()) verified.lightmaps = bake::verify_lightmaps(world, *lightmaps, options, scheduler);
    return verified;
}

}  // namespace libprobe::programs
