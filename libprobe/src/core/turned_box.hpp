#pragma once

#include <array>

#include "libprobe/vector_math.hpp"

namespace libprobe {

/// x, y, z and w, of unit length.
using Quaternion = std::array<float, 4>;

inline constexpr Quaternion no_rotation{0, 0, 0, 1};

/// About +Y, counter-clockwise seen from above.
inline Quaternion yaw_rotation(float radians) {
    return {0, std::sin(radians / 2), 0, std::cos(radians / 2)};
}

inline Quaternion yaw_in_degrees(float degrees) {
    return yaw_rotation(degrees * (pi / 180));
}

inline float length(const Quaternion& q) {
    return std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

/// v + 2 u x (u x v + w v), for the quaternion (u, w).
constexpr Vec3 rotated(const Quaternion& q, const Vec3& v) {
    const auto across = [&](const Vec3& a) {
        return Vec3{q[1] * a.z - q[2] * a.y, q[2] * a.x - q[0] * a.z, q[0] * a.y - q[1] * a.x};
    };
    return v + across(across(v) + v * q[3]) * 2;
}

constexpr Vec3 unrotated(const Quaternion& q, const Vec3& v) {
    return rotated({-q[0], -q[1], -q[2], q[3]}, v);
}

/// Along the box's own axes, from its centre.
constexpr Vec3 in_box_frame(const TurnedBox& box, const Vec3& point) {
    return unrotated(box.rotation, point - box.center);
}

inline Box box_around(const TurnedBox& box) {
    Vec3 half;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 edge;
        edge[axis] = box.size[axis] / 2;
        edge = rotated(box.rotation, edge);
        half = half + Vec3{std::abs(edge.x), std::abs(edge.y), std::abs(edge.z)};
    }
    return {box.center - half, box.center + half};
}

}  // namespace libprobe
