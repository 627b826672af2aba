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

/// Irradiance in lux with the quadratic zonal term estimated from the linear ones (Roughton et al., "ZH3: Quadratic
/// Zonal Harmonics", 2024). Closer than irradiance() under light from one side. Never negative.
[[nodiscard]] Rgb irradiance_zh3(const RadianceSh& sh, const Vec3& normal) noexcept;

}  // namespace libprobe::runtime
