#include "core/leak_data.hpp"

#include <algorithm>
#include <limits>

namespace libprobe {

float Reach::at(const Vec3& u, float sharpness) const noexcept {
    float depth = std::numeric_limits<float>::infinity();
    for (const std::uint32_t word : planes) {
        const ReachPlane plane = ReachPlane::unpack(word);
        depth = std::min(depth, plane.at(u)) * (plane.negate ? -1.0f : 1.0f);
    }
    // Renormalizing magnifies the last of a fading weight, so it has to reach 0 with no slope.
    const float ramp = std::clamp(depth * sharpness + 0.5f, 0.0f, 1.0f);
    return ramp * ramp;
}

Vec3 Displacement::step_size(const Grid& grid) noexcept {
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis)
        size[axis] = (grid.spacing(axis) > 0 ? grid.spacing(axis) : 1) / steps_per_cell;
    return size;
}

Vec3 Displacement::position(const Grid& grid) const noexcept {
    Vec3 point = grid.position(probe);
    const Vec3 step = step_size(grid);
    for (int axis = 0; axis < 3; ++axis) point[axis] += static_cast<float>(steps[axis]) * step[axis];
    return point;
}

const Displacement* LeakData::displacement(std::uint32_t probe) const noexcept {
    const auto found =
        std::partition_point(moved.begin(), moved.end(), [&](const Displacement& d) { return d.probe < probe; });
    return found != moved.end() && found->probe == probe ? &*found : nullptr;
}

std::size_t LeakData::extras_from(std::uint32_t probe) const noexcept {
    // A binary search with no branch to mispredict.
    std::size_t first = 0, count = extras.size();
    for (; count > 1; count -= count / 2) first += count / 2 * (extras[first + count / 2 - 1].place.probe < probe);
    return first + (count == 1 && extras[first].place.probe < probe);
}

}  // namespace libprobe
