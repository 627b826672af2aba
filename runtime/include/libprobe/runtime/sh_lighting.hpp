#pragma once

// Other forms of one sample, for the shaders that engines already have. Normals have unit length.

#include <array>

#include "libprobe/sh.hpp"

namespace libprobe::runtime {

/// Irradiance in lux for the normals +X, -X, +Y, -Y, +Z and -Z.
struct AmbientCube {
    std::array<Rgb, 6> faces{};
};

[[nodiscard]] AmbientCube ambient_cube(const RadianceSh& sh) noexcept;

/// Blends the three faces toward `normal` by its squared components.
[[nodiscard]] Rgb irradiance(const AmbientCube& cube, const Vec3& normal) noexcept;

/// One directional light and a uniform rest. Together they have the sample's mean irradiance, and neither is negative.
struct DominantLight {
    Vec3 direction{0, 1, 0};  ///< Toward the light, of unit length. Up if the light has no direction.
    Rgb color;                ///< Lux on a surface that faces it.
    Rgb ambient;              ///< Lux on any surface.
};

[[nodiscard]] DominantLight dominant_light(const RadianceSh& sh) noexcept;

/// ambient + color max(0, normal . direction).
[[nodiscard]] Rgb irradiance(const DominantLight& light, const Vec3& normal) noexcept;

/// A sample with its quadratic zonal term estimated from the linear ones (Roughton et al., "ZH3: Quadratic Zonal
/// Harmonics", 2024). irradiance() of a RadianceSh makes that estimate at each call; keep this for many normals.
struct Zh3 {
    RadianceSh linear;
    Vec3 axis{0, 1, 0};  ///< Of unit length.
    Rgb zonal;           ///< The radiance coefficient of sqrt(5 / (16 pi)) (3 (axis . w)^2 - 1).
};

[[nodiscard]] Zh3 zh3(const RadianceSh& sh) noexcept;

/// In lux. Never negative.
[[nodiscard]] Rgb irradiance(const Zh3& light, const Vec3& normal) noexcept;

/// irradiance() of a RadianceSh, by the name of its basis.
[[nodiscard]] inline Rgb irradiance_zh3(const RadianceSh& sh, const Vec3& normal) noexcept {
    return irradiance(zh3(sh), normal);
}

}  // namespace libprobe::runtime
