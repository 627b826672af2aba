#include "job/verification.hpp"

#include "core/baked_level.hpp"
#include "core/lightmap_chunks.hpp"
#include "core/volume.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "verify/verify_lightmaps.hpp"

namespace libprobe::bake {
namespace {

/// Where each volume is meant to answer. A dense one stands in the middle of its cells.
std::vector<Box> served_boxes(const Plan& plan) {
    std::vector<Box> boxes;
    for (const PlannedVolume& volume : plan.volumes) {
        const Grid& grid = volume.grid;
        const Vec3 half_cell = Vec3{grid.spacing(0), grid.spacing(1), grid.spacing(2)} * 0.5f;
        boxes.push_back(volume.bricks ? volume.bricks->lattice.bounds
                                      : Box{grid.bounds.min - half_cell, grid.bounds.max + half_cell});
    }
    return boxes;
}

}  // namespace

double rays_to_verify(std::size_t points, bool has_lightmaps) {
    constexpr double usual_rays_per_point = 40'000;
    return usual_rays_per_point * static_cast<double>(points) * (has_lightmaps ? 4 : 2);
}

Verified verify_bake(const World& world, const Settings& settings, const Plan& plan, const BakedFile& baked,
                     std::size_t points, Supervisor& supervisor) {
    const BakedLevel& level = *baked.light();
    const bool has_lightmaps = level.lightmaps && !level.lightmaps->pages.empty();
    std::vector<Grid> grids;
    grids.reserve(level.volumes.size());
    for (const auto& volume : level.volumes) grids.push_back(volume->layout.grid);

    const ReferenceOptions options{
        .count = points, .seed = settings.seed, .ambient_occlusion = settings.ambient_occlusion};
    const auto standing = trace_standing_references(
        world, served_boxes(plan), world.space().at_scale_of(plan.volumes[0].grid).unit, options, supervisor);
    const auto anywhere = trace_references(world, grids, options, supervisor);
    const auto compare = [](std::span<const ReferenceProbe> references, const Snapshot& light) {
        return verify(references,
                      [set = runtime::ProbeSet(light)](const Vec3& position) { return set.sample(position); });
    };
    Verified verified{compare(standing, baked.light()), compare(anywhere, baked.light())};
    const runtime::ProbeSet probes(baked.light());
    const auto& judged = standing.empty() ? anywhere : standing;
    verified.irradiance = {verify_irradiance(judged, [&](const Vec3& at) { return RadianceSh9{probes.sample(at)}; })};
    if (probes.has_band2())
        verified.irradiance.with_band2 = verify_irradiance(judged, [&](const Vec3& at) { return probes.sample9(at); });
    if (settings.leak_guard) {
        verified.unguarded =
            compare(anywhere, without_guard(world.tracer(), level, anywhere, plan.quality, settings.seed, supervisor));
    }
    if (has_lightmaps) verified.lightmaps = verify_lightmaps(world, *level.lightmaps, options, supervisor);
    return verified;
}

}  // namespace libprobe::bake
