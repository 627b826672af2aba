#pragma once

// Arithmetic on samples. Each result is exactly the sample of the light that it describes.

#include "libprobe/sh.hpp"

namespace libprobe::runtime {

/// As glTF writes it. Of any length but 0.
struct Quaternion {
    float x = 0, y = 0, z = 0, w = 1;
};

[[nodiscard]] RadianceSh added(const RadianceSh& a, const RadianceSh& b) noexcept;
[[nodiscard]] RadianceSh scaled(const RadianceSh& sh, const Rgb& factor) noexcept;
[[nodiscard]] RadianceSh scaled(const RadianceSh& sh, float factor) noexcept;
/// `a` at 0, and `b` at 1.
[[nodiscard]] RadianceSh blended(const RadianceSh& a, const RadianceSh& b, float share) noexcept;
/// The light that came from a direction comes from that direction, turned. For the light in an object's own frame, pass
/// the inverse of its rotation.
[[nodiscard]] RadianceSh rotated(const RadianceSh& sh, const Quaternion& rotation) noexcept;

/// With a distant light of `lux` on a surface that faces it. `toward` points at it, and has any length but 0.
[[nodiscard]] RadianceSh with_directional_light(const RadianceSh& sh, const Vec3& toward, const Rgb& lux) noexcept;
/// With an unshadowed lamp that lies `offset` metres from where the sample was taken. As in a bake, it fades out by
/// 1 - (d / range)^4 unless `range` is 0. It is taken to be 1 cm away at least.
[[nodiscard]] RadianceSh with_point_light(const RadianceSh& sh, const Vec3& offset, const Rgb& candela,
                                          float range = 0) noexcept;

}  // namespace libprobe::runtime
