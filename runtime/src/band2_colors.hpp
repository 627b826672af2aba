#pragma once

// to_sh9() in vector instructions.

#include <cstddef>

#include "core/band2.hpp"
#include "simd.hpp"

namespace libprobe::runtime {

/// The result is written in whole vectors, as its reader will copy it: a load that spans two recent stores waits for
/// both.
[[gnu::always_inline]] inline RadianceSh9 with_colored_band2(const ProbeLight& light) noexcept {
    static_assert(sizeof(ProbeLight) == 17 * sizeof(float) && offsetof(RadianceSh9, has_band2) == 27 * sizeof(float));
    const auto* floats = reinterpret_cast<const float*>(&light);
    const auto lanes_from = [&](int first) { return Float4::load_unaligned(floats + first); };
    const Float4 three_lanes = std::bit_cast<Float4>(Int4{-1, -1, -1, 0});

    // Any scale near 1 / band 0 keeps the squares within a float, and a power of two needs no division.
    const float grey = channel_mean(light.c[0]);
    const auto inverse_power = std::bit_cast<float>(0x7f000000 - (std::bit_cast<std::uint32_t>(grey) & 0x7f800000));
    const Float4 scale = Float4(grey > least_tinted_light ? inverse_power : 0) & three_lanes;
    const Float4 low = lanes_from(0), middle = lanes_from(4), high = lanes_from(8), b = lanes_from(12);
    const Float4 y = shuffled<3, 4, 5, 5>(low, middle) * scale, z = shuffled<2, 3, 4, 4>(middle, high) * scale,
                 x = shuffled<1, 2, 3, 3>(high) * scale;
    const Float4 unscaled = low * scale + xsimd::sqrt(x * x + y * y + z * z);
    // The channels sum to at least 3, or to 0 where there is no light.
    const Float4 tint = unscaled * (3.0f / xsimd::max(sum_lanes(unscaled), Float4(1.0f)));

    const Float4 flag = std::bit_cast<Float4>(Int4{0, 0, 0, 1});
    return std::bit_cast<RadianceSh9>(
        std::array{low, middle, high, shuffled<0, 1, 2, 0>(tint) * shuffled<0, 0, 0, 1>(b),
                   shuffled<1, 2, 0, 1>(tint) * shuffled<1, 1, 2, 2>(b),
                   shuffled<2, 0, 1, 2>(tint) * shuffled<2, 3, 3, 3>(b), (tint * light.band2[4] & three_lanes) | flag});
}

}  // namespace libprobe::runtime
