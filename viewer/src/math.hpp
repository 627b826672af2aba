#pragma once

// The viewer shares the baker's linear algebra.

#include "math/linear_algebra.hpp"

namespace libprobe::viewer {

using bake::Affine;
using bake::Bounds;
using bake::Color;
using bake::to_eigen;
using bake::to_vec3;
using bake::Vector2;
using bake::Vector3;
using Vector4 = Eigen::Vector4f;
using Matrix3 = Eigen::Matrix3f;
using Matrix4 = Eigen::Matrix4f;

inline constexpr float degree = pi / 180;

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
