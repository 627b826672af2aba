#pragma once

// The guard's tests trace no light. Each site is painted by where it lies, so any other colour at a point is a leak.

#include <functional>

#include "core/random_volume.hpp"
#include "encode/encode.hpp"
#include "schedule/thread_scheduler.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {

inline bake::Material two_sided(bake::Material material) {
    material.double_sided = true;
    return material;
}

/// Spaced 1 m, at a random offset, and covering `half` metres to each side of `centre`.
inline Grid shifted_grid(std::mt19937& random, const Vec3& half, const Vec3& centre = {}) {
    Grid grid;
    for (int axis = 0; axis < 3; ++axis) {
        grid.counts[axis] = static_cast<std::uint32_t>(std::ceil(2 * half[axis])) + 2;
        grid.bounds.min[axis] = centre[axis] - half[axis] - uniform(random, 0, 1);
        grid.bounds.max[axis] = grid.bounds.min[axis] + static_cast<float>(grid.counts[axis] - 1);
    }
    return grid;
}

inline bake::ProbeLayout lay_out(const bake::Scene& scene, const Grid& grid, const std::vector<Vec3>& lamps = {}) {
    bake::ThreadScheduler scheduler(1);
    return bake::lay_out_probes({bake::Geometry(scene), lamps}, grid, scheduler);
}

/// Band 0 of each site is `paint(position)`.
inline Volume painted(const bake::ProbeLayout& layout, const std::function<Rgb(const Vec3&)>& paint) {
    std::vector<RadianceSh> light(layout.sites.size());
    for (std::size_t i = 0; i < light.size(); ++i) light[i].c[0] = paint(layout.sites[i].position);
    bake::ThreadScheduler scheduler(1);
    return bake::encode_volume("", layout, {.floats = light}, bake::Encoding::float32, scheduler).volume;
}

/// Metres from the surface of a box about the origin, along the worst axis. Negative inside.
inline float outside_by(const Vec3& point, const Vec3& half) {
    return std::max({std::abs(point.x) - half.x, std::abs(point.y) - half.y, std::abs(point.z) - half.z});
}

}  // namespace libprobe::test
