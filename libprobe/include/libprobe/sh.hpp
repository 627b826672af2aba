#pragma once

#include <algorithm>
#include <array>

#include "libprobe/types.hpp"

namespace libprobe {

/// The real SH basis of bands 0 and 1 is (sh_y0, sh_y1 y, sh_y1 z, sh_y1 x).
inline constexpr float sh_y0 = 0.28209479f;
inline constexpr float sh_y1 = 0.48860251f;

/// Incoming radiance in cd/m^2, projected on that basis and not windowed: c[i] is the integral of L(w) Y_i(w) over the
/// directions w toward the light. A sky of radiance 1 has c[0] = 3.5449.
struct RadianceSh {
    std::array<Rgb, 4> c{};

    bool operator==(const RadianceSh&) const = default;
};

/// Irradiance E in lux, not E / pi: a diffuse surface reflects albedo * E / pi. `normal` has unit length.
/// Never negative. It adds a quadratic term that is estimated from the linear ones (ZH3), so it is not linear in `sh`:
/// add and blend samples first.
[[nodiscard]] Rgb irradiance(const RadianceSh& sh, const Vec3& normal) noexcept;

/// Bands 0 to 2. The basis of band 2 is (1.0925 x y, 1.0925 y z, 0.3154 (3 z^2 - 1), 1.0925 x z, 0.5463 (x^2 - y^2)).
struct RadianceSh9 {
    RadianceSh linear;
    std::array<Rgb, 5> band2{};
    bool has_band2 = false;  ///< false for a bake without it. `band2` is then 0.
};

/// The best that the sample allows: with band 2, or else with ZH3. Never negative. Light that comes from one direction
/// is shaded by the cosine itself, so it leaves no ring on the far side.
[[nodiscard]] Rgb irradiance(const RadianceSh9& sh, const Vec3& normal) noexcept;

/// From bands 0 and 1 alone. Cheaper, and exact for a uniform sky over a uniform ground, but it goes dark on
/// the side away from a strong light.
[[nodiscard]] inline Rgb linear_irradiance(const RadianceSh& sh, const Vec3& normal) noexcept {
    constexpr float band0 = 3.14159265f * sh_y0, band1 = 3.14159265f * 2 / 3 * sh_y1;
    const float x = band1 * normal.x, y = band1 * normal.y, z = band1 * normal.z;
    const auto& c = sh.c;
    return {(std::max)(0.0f, band0 * c[0].r + y * c[1].r + z * c[2].r + x * c[3].r),
            (std::max)(0.0f, band0 * c[0].g + y * c[1].g + z * c[2].g + x * c[3].g),
            (std::max)(0.0f, band0 * c[0].b + y * c[1].b + z * c[2].b + x * c[3].b)};
}

/// The RMS difference in irradiance over all normals, relative to the mean irradiance of `truth`. Every percentage
/// that libprobe states is this measure. 0 if both are black, infinite if only `truth` is.
[[nodiscard]] float probe_error(const RadianceSh& estimate, const RadianceSh& truth) noexcept;

}  // namespace libprobe
