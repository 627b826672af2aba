#include "plan/brick_plan.hpp"

namespace libprobe::bake {
namespace {

/// Of the grid's spacing. Bricks that were any coarser would gain too little on it.
constexpr float coarsest_share = 0.71f;
/// Metres. Smaller regions would repeat too many probes on their faces, and larger ones stream in large steps.
constexpr float least_region_size = 32;
constexpr double most_region_slots = 1 << 15;
/// In metres, for a `min_spacing` of 1/8 m. Levels have their walls at round numbers, and a probe in a wall has to be
/// moved. A floor at a round height lies just inside a brick, so that none is spent on what is beneath it.
constexpr Vec3 lattice_offset{0.19f, -0.03f, 0.19f};

double region_slots(const BrickLattice& lattice) {
    const Eigen::Array3d size = to_eigen(lattice.bounds).sizes().cast<double>();
    return (size / (Brick::cells * lattice.spacing_at(lattice.region_level)) + 2).prod();
}

/// A query takes the mean of eight probes, which has about half their noise. So they may be rougher than the grid's, up
/// to the error of interpolation that is accepted anyway. The few that would cost the most stop early for that reason.
Quality brick_quality(float tolerance, float roughest, const Quality& grid) {
    if (grid.error == 0) return grid;
    constexpr float share_of_tolerance = 0.85f;
    const float error = std::clamp(share_of_tolerance * tolerance, grid.error, roughest * grid.error);
    return {error, std::max(1U, static_cast<std::uint32_t>(
                                    grid.max_samples * std::max(1.0 / 32, std::pow(double{grid.error} / error, 4))))};
}

/// Unless it is given, it grows with what the user has asked for: the size, and the probes' exactness.
std::uint64_t ray_budget(const Adaptive& limits, const Quality& grid) {
    constexpr double rays_per_byte = 100, budgeted_error = 0.03, budgeted_samples = 64;
    const double effort =
        grid.error > 0 ? std::pow(budgeted_error / grid.error, 2) : grid.max_samples / budgeted_samples;
    return limits.max_rays.value_or(std::min(1e18, rays_per_byte * effort * static_cast<double>(limits.max_bytes)));
}

}  // namespace

Bounds BrickPlan::box_of(const BrickKey& brick) const {
    return to_eigen(lattice.grid(brick).bounds).intersection(to_eigen(lattice.bounds));
}

BrickPlan plan_bricks(const Grid& grid, const Bounds& domain, const Adaptive& limits, const Quality& quality) {
    BrickPlan plan{limits, {.bounds = to_box(domain), .spacing = limits.min_spacing}};
    plan.quality = brick_quality(limits.error, 2, quality);
    plan.air_quality = brick_quality(2 * limits.error, 3, quality);
    plan.max_rays = ray_budget(limits, quality);
    BrickLattice& lattice = plan.lattice;
    // A domain of 2^24 cells is as far as floats tell cells apart, and well within the limits of the format.
    while (domain.sizes().maxCoeff() > 0x1p24f * lattice.spacing) lattice.spacing *= 2;

    const float coarsest = coarsest_share * std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
    while (lattice.spacing_at(plan.top_level + 1) <= coarsest) ++plan.top_level;
    lattice.region_level = std::max(0, plan.top_level);
    while (Brick::cells * lattice.spacing_at(lattice.region_level) < least_region_size ||
           region_slots(lattice) > most_region_slots)
        ++lattice.region_level;

    const float top_size = Brick::cells * lattice.spacing_at(std::max(0, plan.top_level));
    for (int axis = 0; axis < 3; ++axis) {
        lattice.origin[axis] = std::round(domain.center()[axis] / top_size) * top_size +
                               lattice_offset[axis] * std::min(1.0f, 8 * lattice.spacing);
    }
    return plan;
}

}  // namespace libprobe::bake
