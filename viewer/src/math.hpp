#pragma once

// Eigen's types as the viewer uses them, and conversions from and to the plain structs of libprobe's headers.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <bit>
#include <limits>

#include "libprobe/bake/scene.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::viewer {

using Affine = Eigen::AffineCompact3f;
using Bounds = Eigen::AlignedBox3f;
using Color = Eigen::Array3f;
using Vector2 = Eigen::Vector2f;
using Vector3 = Eigen::Vector3f;
using Vector4 = Eigen::Vector4f;
using Matrix3 = Eigen::Matrix3f;
using Matrix4 = Eigen::Matrix4f;

inline constexpr float degree = pi / 180, infinity = std::numeric_limits<float>::infinity();

inline Vector3 to_eigen(const Vec3& v) {
    return {v.x, v.y, v.z};
}
inline Color to_eigen(const Rgb& c) {
    return {c.r, c.g, c.b};
}
inline Bounds to_eigen(const Box& box) {
    return {to_eigen(box.min), to_eigen(box.max)};
}
inline Affine to_eigen(const bake::Transform& transform) {
    return Affine(Affine::MatrixType(std::bit_cast<std::array<float, 12>>(transform).data()));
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

struct Ray {
    Vector3 origin;
    Vector3 direction;  ///< Of unit length.
    float length = infinity;
};

/// A rotation that turns +Z to `axis`, which has unit length.
inline Matrix3 frame_around(const Vector3& axis) {
    const Vector3 across = axis.unitOrthogonal();
    return (Matrix3() << across, axis.cross(across), axis).finished();
}

/// Points that fill the unit square evenly, however many are taken: the additive recurrence of the plastic number.
inline Vector2 spread_point(int index) {
    const Eigen::Array2d point = 0.5 + index * Eigen::Array2d(0.7548776662466927, 0.5698402909980532);
    return (point - point.floor()).cast<float>();
}

/// In pixels.
struct Size {
    int width = 0, height = 0;

    [[nodiscard]] float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
    [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    [[nodiscard]] Size scaled(float factor) const {
        return {std::max(1, static_cast<int>(width * factor)), std::max(1, static_cast<int>(height * factor))};
    }
    bool operator==(const Size&) const = default;
};

inline Vector4 join(const Vector3& xyz, float w) {
    return {xyz.x(), xyz.y(), xyz.z(), w};
}

/// The smallest box along the axes that holds `box` once it is transformed.
inline Bounds transformed(const Bounds& box, const Affine& transform) {
    const Vector3 center = transform * box.center(), half = transform.linear().cwiseAbs() * box.sizes() / 2;
    return {center - half, center + half};
}

}  // namespace libprobe::viewer
