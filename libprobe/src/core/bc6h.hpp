#pragma once

// Unsigned BC6H, as far as libprobe writes it: the four modes in which a block of 4 x 4 texels is one line between two
// ends, with 16 places on it. The layouts are those of the Khronos Data Format Specification 1.3, "BPTC Compressed
// Texture Image Formats".

#include <array>
#include <cstdint>
#include <span>

#include "libprobe/types.hpp"

namespace libprobe {

struct Bc6hMode {
    std::uint32_t number;
    int end_bits, step_bits;  ///< If they are equal, the second end is stored as it is.
};

/// From the finest.
inline constexpr std::array<Bc6hMode, 4> bc6h_modes{
    {{0b01111, 16, 4}, {0b01011, 12, 8}, {0b00111, 11, 9}, {0b00011, 10, 10}}};
/// Of the second end at each place, in 64ths.
inline constexpr std::array bc6h_weights{0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64};

/// The codes of one end's red, green and blue.
using Bc6hEnd = std::array<int, 3>;

/// The colour at each place between two ends that have so many bits.
[[nodiscard]] std::array<Rgb, 16> bc6h_palette(const Bc6hEnd& first, const Bc6hEnd& second, int bits) noexcept;

/// In rows. A block in another mode comes out black.
[[nodiscard]] std::array<Rgb, 16> decode_bc6h(std::span<const std::uint32_t, 4> words) noexcept;

}  // namespace libprobe
