#include "guard/border.hpp"

#include "core/volume_blend.hpp"

namespace libprobe::bake {
namespace {

/// In units of the scope. A volume that is fitted to a room has its faces on the walls, so rays start a little inside.
constexpr float border_inset = 0.02f;
constexpr std::size_t border_rays_per_task = 256;

std::uint16_t distance_beyond(const GuardScope& scope, const VolumeBorder& border, std::size_t index) {
    int face = 0;
    while (index >= border.face_size(face / 2)) index -= border.face_size(face++ / 2);
    const int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    Vector3 share;
    share[axis] = static_cast<float>(face % 2);
    const std::size_t column = index % border.counts[u], row = index / border.counts[u];
    share[u] = static_cast<float>(column) / static_cast<float>(border.counts[u] - 1);
    share[v] = static_cast<float>(row) / static_cast<float>(border.counts[v] - 1);

    const Bounds box = to_eigen(scope.grid.bounds);
    const Vector3 inset = (box.sizes() / 2).cwiseMin(border_inset * scope.unit + scope.surface_gap(box.center()));
    const Vector3 start = box.min() + inset + share.cwiseProduct(box.sizes() - 2 * inset);
    const auto hit = scope.geometry.intersect({start, Vector3::Unit(axis) * (face % 2 ? 1 : -1)}, Surfaces::solid);
    const float steps = hit ? (hit->distance - inset[axis]) / border.step : infinity;
    return static_cast<std::uint16_t>(std::clamp<float>(steps, 0, VolumeBorder::open));
}

}  // namespace

Stages measure_border(GuardScope scope, VolumeBorder& border) {
    const float cell = coarseness(scope.grid);
    border = {.step = 0.01f * scope.unit, .fade_width = cell > 1e-6f ? cell : 1e-6f};
    // Two points to a cell, as a door may be no wider than one.
    for (int axis = 0; axis < 3; ++axis)
        border.counts[axis] = std::clamp(2 * scope.grid.counts[axis] - 1, 2U, VolumeBorder::max_count);
    co_yield fill_stage(guard_stage, border.distances, border.face_start(6), border_rays_per_task,
                        [&](std::size_t i) { return distance_beyond(scope, border, i); });
}

}  // namespace libprobe::bake
