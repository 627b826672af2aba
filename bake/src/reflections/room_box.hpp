#pragma once

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// A box that stands upright, and may be turned.
struct RoomBox {
    Vec3 center, size;
    float yaw = 0;  ///< Radians about +Y, counter-clockwise seen from above.

    [[nodiscard]] float volume() const { return size.x * size.y * size.z; }
    [[nodiscard]] float least_side() const { return std::min({size.x, size.y, size.z}); }
    [[nodiscard]] float bottom() const { return center.y - size.y / 2; }
    [[nodiscard]] bool contains(const Vector3& point) const;
};

/// Volume of the intersection over volume of the union.
[[nodiscard]] float box_agreement(const RoomBox& a, const RoomBox& b);

}  // namespace libprobe::bake
