#include "core/volume_blend.hpp"

#include <algorithm>
#include <limits>

#include "core/volume.hpp"

namespace libprobe {
namespace {

bool holds(const Box& box, const Vec3& p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

/// From 0, on a face of `box` beyond which `other` goes on, to 1 at a cell of `fine` from every such face.
float fade_from_faces(const Box& box, const Box& other, const Grid& fine, const Vec3& p) {
    float fade = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float half = (fine.bounds.max[axis] - fine.bounds.min[axis]) / 2;
        const float width = fine.counts[axis] > 1 ? std::min(fine.spacing(axis), half) : half;
        if (width <= 0) continue;
        if (other.min[axis] < box.min[axis]) fade = std::min(fade, (p[axis] - box.min[axis]) / width);
        if (other.max[axis] > box.max[axis]) fade = std::min(fade, (box.max[axis] - p[axis]) / width);
    }
    return fade;
}

/// The share of `fine` against `coarse` alone: 0 where `fine` ends, and 1 where `coarse` does.
float finer_share(const Grid& fine, const Grid& coarse, const Vec3& p) {
    const float in_fine = fade_from_faces(fine.bounds, coarse.bounds, fine, p);
    const float in_coarse = fade_from_faces(coarse.bounds, fine.bounds, fine, p);
    const float total = in_fine + (1 - in_fine) * in_coarse;
    return total > 0 ? in_fine / total : 1;
}

}  // namespace

float coarseness(const Grid& grid) noexcept {
    float sum = 0;
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float size = grid.bounds.max[axis] - grid.bounds.min[axis];
        sum += grid.counts[axis] > 1 ? grid.spacing(axis) : size;
        axes += size > 0;
    }
    return sum / static_cast<float>(std::max(axes, 1));
}

Vec3 clamp_to_volumes(const BakedLevel& level, const Vec3& position) noexcept {
    // Any farther, and the distances to two volumes would round to the same double.
    constexpr float far = 1e12f;
    Vec3 nearest;
    double least = std::numeric_limits<double>::infinity();
    for (const auto& volume : level.volumes) {
        Vec3 clamped;
        double squared_distance = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const float at = position[axis] > -far ? std::min(position[axis], far) : -far;
            clamped[axis] = std::clamp(at, volume->layout.grid.bounds.min[axis], volume->layout.grid.bounds.max[axis]);
            squared_distance += (double{at} - clamped[axis]) * (double{at} - clamped[axis]);
        }
        if (squared_distance == 0) return clamped;
        if (squared_distance < least) {
            least = squared_distance;
            nearest = clamped;
        }
    }
    return nearest;
}

float volume_share(const BakedLevel& level, std::size_t volume, const Vec3& position) noexcept {
    const Grid& grid = level.volumes[volume]->layout.grid;
    if (!holds(grid.bounds, position)) return 0;
    // A product over pairs needs no sorting, and a volume that ends drops out of it smoothly.
    float share = 1;
    bool finest = true;
    for (std::size_t i = 0; i < level.volumes.size(); ++i) {
        const Grid& other = level.volumes[i]->layout.grid;
        if (i == volume || !holds(other.bounds, position)) continue;
        const bool finer = std::pair(coarseness(grid), volume) < std::pair(coarseness(other), i);
        share *= finer ? finer_share(grid, other, position) : 1 - finer_share(other, grid, position);
        finest = finest && finer;
    }
    // Where the faces of three volumes meet, each can lose to another.
    return finest ? std::max(share, 1e-9f) : share;
}

}  // namespace libprobe
