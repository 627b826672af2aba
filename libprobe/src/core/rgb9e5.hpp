#pragma once

// GL_RGB9_E5, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32 and DXGI_FORMAT_R9G9B9E5_SHAREDEXP: three 9-bit mantissas with red in
// the lowest bits, then one exponent. A channel is mantissa * 2^(exponent - 24). No word is negative, infinite or NaN.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "libprobe/types.hpp"

namespace libprobe {

inline constexpr float rgb9e5_max = 65408;

inline constexpr float max_storage_scale = 0x1p30f;

constexpr float largest_channel(const Rgb& color) {
    return std::max({color.r, color.g, color.b});
}

/// What to divide light by, so that RGB9E5 or half floats hold it: 1 if it fits as it is, and otherwise the power of
/// two that just holds its largest value.
inline float storage_scale(float largest) {
    if (largest == 0 || (largest >= 1.0f / 16 && largest <= rgb9e5_max)) return 1;
    return std::clamp(std::exp2(std::ceil(std::log2(largest / rgb9e5_max))), 1 / max_storage_scale, max_storage_scale);
}

/// What one step of a mantissa is worth, built directly as a float's exponent field.
constexpr float rgb9e5_step(std::uint32_t exponent) {
    return std::bit_cast<float>((exponent + 127 - 24) << 23);
}

constexpr Rgb decode_rgb9e5(std::uint32_t word) {
    const float step = rgb9e5_step(word >> 27);
    return {static_cast<float>(word & 511) * step, static_cast<float>(word >> 9 & 511) * step,
            static_cast<float>(word >> 18 & 511) * step};
}

/// Rounds to nearest. A channel beyond rgb9e5_max is clipped, and a negative or NaN one becomes 0.
constexpr std::uint32_t encode_rgb9e5(const Rgb& color) {
    const auto in_range = [](float value) { return value > 0 ? std::min(value, rgb9e5_max) : 0.0f; };
    const float red = in_range(color.r), green = in_range(color.g), blue = in_range(color.b);
    const float largest = std::max({red, green, blue, 0x1p-16f});
    std::uint32_t exponent = (std::bit_cast<std::uint32_t>(largest) >> 23) + 16 - 127;
    const auto mantissa = [&](float value) {
        return (static_cast<std::uint32_t>(2 * value / rgb9e5_step(exponent)) + 1) / 2;
    };
    if (mantissa(largest) == 512) ++exponent;
    return mantissa(red) | mantissa(green) << 9 | mantissa(blue) << 18 | exponent << 27;
}

}  // namespace libprobe
