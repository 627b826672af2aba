#pragma once

// Band 2 of a probe. It is kept for the mean of the three channels, and takes its colour from the lower bands.

#include <array>
#include <cstdint>

#include "libprobe/vector_math.hpp"

namespace libprobe {

using Band2 = std::array<float, 5>;

/// The basis of RadianceSh9::band2 at a unit vector.
[[nodiscard]] constexpr Band2 band2_basis(const Vec3& w) {
    return {1.09254843f * w.x * w.y, 1.09254843f * w.y * w.z, 0.31539157f * (3 * w.z * w.z - 1),
            1.09254843f * w.x * w.z, 0.54627422f * (w.x * w.x - w.y * w.y)};
}

[[nodiscard]] constexpr float channel_mean(const Rgb& color) {
    return (color.r + color.g + color.b) * (1.0f / 3);
}

/// All that a probe may hold. Unlike a RadianceSh9 it is linear in the light, and so is what gets added and blended.
struct ProbeLight : RadianceSh {
    Band2 band2{};
};

constexpr void add_scaled(ProbeLight& sum, const ProbeLight& term, float weight) {
    add_scaled(static_cast<RadianceSh&>(sum), term, weight);
    for (std::size_t i = 0; i < sum.band2.size(); ++i) sum.band2[i] += term.band2[i] * weight;
}

/// Band 2 changes as much as the mean of band 0 does.
constexpr void add_scaled(ProbeLight& sum, const ProbeLight& term, const Rgb& weight) {
    for (int i = 0; i < 4; ++i) sum.c[i] = sum.c[i] + term.c[i] * weight;
    const float whole = channel_mean(term.c[0]);
    if (!(whole > 0)) return;
    const float share = std::clamp(channel_mean(term.c[0] * weight) / whole, std::min({weight.r, weight.g, weight.b}),
                                   std::max({weight.r, weight.g, weight.b}));
    for (std::size_t i = 0; i < sum.band2.size(); ++i) sum.band2[i] += term.band2[i] * share;
}

/// Below it, band 0 has no reciprocal to speak of, and band 2 is dropped.
inline constexpr float least_tinted_light = 1e-30f;

/// The colour of band 2, with a mean of 1: that of band 0 plus the length of band 1. So a warm sun under a blue sky
/// keeps its warmth there, and two lamps that face each other, whose band 1 cancels, still have a colour.
[[nodiscard]] inline Rgb band2_tint(const RadianceSh& sh) noexcept {
    const float grey = channel_mean(sh.c[0]);
    if (!(grey > least_tinted_light)) return {};
    // Relative to band 0, so that the squares stay within a float.
    const float scale = 1 / grey;
    const Rgb y = sh.c[1] * scale, z = sh.c[2] * scale, x = sh.c[3] * scale, squares = x * x + y * y + z * z;
    const Rgb tint = sh.c[0] * scale + Rgb{std::sqrt(squares.r), std::sqrt(squares.g), std::sqrt(squares.b)};
    return tint * (1 / channel_mean(tint));
}

[[nodiscard]] inline RadianceSh9 to_sh9(const ProbeLight& light) noexcept {
    const Rgb tint = band2_tint(light);
    const Band2& b = light.band2;
    return {light, {tint * b[0], tint * b[1], tint * b[2], tint * b[3], tint * b[4]}, true};
}

// The second word of a packed probe: five signed 6-bit numbers from the top bit down, in steps of `band2_unit` times
// the brightness that its first word picks.

/// No coefficient passes sqrt(5) times band 0, which is that of light from one direction.
inline constexpr float band2_unit = 2.25f / 31;
inline constexpr int band2_bits = 6;

[[nodiscard]] std::uint32_t pack_band2(const Band2& band2, float brightness) noexcept;

[[nodiscard]] inline Band2 unpack_band2(std::uint32_t word, float brightness) noexcept {
    Band2 band2;
    for (std::size_t i = 0; i < band2.size(); ++i) {
        const std::int32_t steps = static_cast<std::int32_t>(word << band2_bits * i) >> (32 - band2_bits);
        band2[i] = static_cast<float>(steps) * band2_unit * brightness;
    }
    return band2;
}

}  // namespace libprobe
