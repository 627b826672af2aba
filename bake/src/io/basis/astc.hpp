#pragma once

// The parts of ASTC that UASTC is defined by. The titles are those of the ASTC chapter of Khronos Data Format 1.4.

#include <array>
#include <cstdint>

namespace libprobe::bake::basis {

/// The subset of each texel of a 4 x 4 block.
using Partition = std::array<std::uint8_t, 16>;

/// "Partition Pattern Generation", for 2 or 3 subsets.
[[nodiscard]] Partition astc_partition(std::uint32_t seed, unsigned subsets);

/// An endpoint is stored as some plain bits under one digit in base 3 (a trit) or 5 (a quint). Base 1 is no digit.
struct EndpointRange {
    unsigned base, bits;
};

/// "Endpoint Unquantization": the value from 0 to 255, by `digit << bits | plain bits`. Only for UASTC's ranges.
[[nodiscard]] std::array<std::uint8_t, 256> astc_endpoint_values(EndpointRange range);

/// "Weight Unquantization": the value from 0 to 64, by a stored weight of 1 to 5 plain bits.
[[nodiscard]] std::array<std::uint8_t, 32> astc_weight_values(unsigned bits);

/// "Weight Application", to 8 bits. For sRGB, ASTC widens the ends otherwise, which moves a result by 1 at most. Basis
/// Universal's transcoder ignores that, and so does this.
constexpr std::uint8_t astc_blend(unsigned low, unsigned high, unsigned weight) {
    return (0x101 * (low * (64 - weight) + high * weight) + 32) >> 14;
}

}  // namespace libprobe::bake::basis
