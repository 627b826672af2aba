#pragma once

// ZH3: the quadratic zonal term of a sample, estimated from its linear ones (Roughton et al., "ZH3: Quadratic Zonal
// Harmonics", 2024).

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "libprobe/sh.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe {

inline constexpr std::array<float Rgb::*, 3> color_channels{&Rgb::r, &Rgb::g, &Rgb::b};

/// Band 1 of one channel, as a vector that points toward the light.
[[nodiscard]] inline Vec3 linear_band(const RadianceSh& sh, float Rgb::*channel) noexcept {
    return {sh.c[3].*channel, sh.c[1].*channel, sh.c[2].*channel};
}

/// Of unit length. Empty if the light has no direction.
[[nodiscard]] inline std::optional<Vec3> luminance_direction(const RadianceSh& sh) noexcept {
    const Vec3 v{luminance(sh.c[3]), luminance(sh.c[1]), luminance(sh.c[2])};
    const double size = std::sqrt(double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z);
    if (!(size > 1e-30)) return {};
    return v * static_cast<float>(1 / size);
}

/// The radiance coefficient of sqrt(5 / (16 pi)) (3 (axis . w)^2 - 1).
[[nodiscard]] inline Rgb zonal_coefficient(const RadianceSh& sh, const Vec3& axis) noexcept {
    // That of light from one direction. Quantization can pass it in a dim channel.
    constexpr float max_ratio = sh_y1 / sh_y0;
    Rgb zonal;
    for (const auto channel : color_channels) {
        const float band0 = sh.c[0].*channel;
        if (!(band0 > 0)) continue;
        const float ratio = std::min(std::abs(dot(linear_band(sh, channel), axis)) / band0, max_ratio);
        zonal.*channel = band0 * (0.08f * ratio + 0.6f * ratio * ratio);
    }
    return zonal;
}

/// In lux, from the linear terms and a `zonal` coefficient about `axis`. Never negative.
[[nodiscard]] inline Rgb zonal_irradiance(const RadianceSh& sh, const Vec3& axis, const Rgb& zonal,
                                          const Vec3& normal) noexcept {
    // The cosine lobe scales bands 0, 1 and 2 by pi, 2 pi / 3 and pi / 4.
    constexpr float band0 = pi * sh_y0, band1 = 2 * pi / 3 * sh_y1, band2 = pi / 4 * 0.31539157f;
    const auto& c = sh.c;
    const float cosine = dot(axis, normal);
    const Rgb sum = c[0] * band0 + (c[1] * normal.y + c[2] * normal.z + c[3] * normal.x) * band1 +
                    zonal * (band2 * (3 * cosine * cosine - 1));
    return {std::max(0.0f, sum.r), std::max(0.0f, sum.g), std::max(0.0f, sum.b)};
}

}  // namespace libprobe
