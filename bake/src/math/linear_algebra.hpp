#pragma once

// Eigen's types as the baker uses them, and conversions from and to the plain structs of the public headers.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "libprobe/bake/scene.hpp"
#include "libprobe/sh.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::bake {

using Vector2 = Eigen::Vector2f;
using Vector3 = Eigen::Vector3f;
using Color = Eigen::Array3f;
using Bounds = Eigen::AlignedBox3f;
using Affine = Eigen::AffineCompact3f;

inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline Vector3 to_eigen(const Vec3& v) {
    return {v.x, v.y, v.z};
}
inline Color to_eigen(const Rgb& c) {
    return {c.r, c.g, c.b};
}
inline Bounds to_eigen(const Box& box) {
    return {to_eigen(box.min), to_eigen(box.max)};
}
inline Affine to_eigen(const Transform& t) {
    Affine affine;
    affine.matrix() << t.x.x, t.y.x, t.z.x, t.translation.x, t.x.y, t.y.y, t.z.y, t.translation.y, t.x.z, t.y.z, t.z.z,
        t.translation.z;
    return affine;
}

inline Vec3 to_vec3(const Vector3& v) {
    return {v.x(), v.y(), v.z()};
}
inline Rgb to_rgb(const Color& c) {
    return {c[0], c[1], c[2]};
}
inline Box to_box(const Bounds& bounds) {
    return {to_vec3(bounds.min()), to_vec3(bounds.max())};
}

inline Transform to_transform(const Affine& affine) {
    const auto column = [&](int i) { return to_vec3(affine.matrix().col(i)); };
    return {column(0), column(1), column(2), column(3)};
}

/// Which of the six axis directions a normal is nearest to.
inline int normal_class(const Vector3& normal) {
    const Vector3 size = normal.cwiseAbs();
    // The slight bias keeps a wall at exactly 45 degrees in one class.
    const int axis = size.y() > 0.99f * std::max(size.x(), size.z()) ? 1 : size.x() > 0.99f * size.z() ? 0 : 2;
    return 2 * axis + (normal[axis] < 0 ? 1 : 0);
}

/// An orthonormal basis around a unit vector (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
struct Frame {
    Vector3 x, y, z;

    explicit Frame(const Vector3& axis) : z(axis) {
        const float sign = std::copysign(1.0f, z.z()), a = -1 / (sign + z.z()), b = z.x() * z.y() * a;
        x = {1 + sign * z.x() * z.x() * a, sign * b, -sign * z.x()};
        y = {b, sign + z.y() * z.y() * a, -z.y()};
    }

    [[nodiscard]] Vector3 to_world(const Vector3& v) const { return x * v.x() + y * v.y() + z * v.z(); }
    [[nodiscard]] Vector3 to_local(const Vector3& v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }
};

}  // namespace libprobe::bake
