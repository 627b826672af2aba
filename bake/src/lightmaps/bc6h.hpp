#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

struct Bc6hBlock {
    std::array<std::uint32_t, 4> words;
    std::array<Rgb, 16> decoded;
};

/// 4 x 4 texels in rows, as unsigned BC6H. It seeks the least error of each texel relative to its own length.
[[nodiscard]] Bc6hBlock encode_bc6h(const std::array<Color, 16>& texels);

/// A block in a mode that encode_bc6h() never uses comes out black.
[[nodiscard]] std::array<Rgb, 16> decode_bc6h(std::span<const std::uint32_t, 4> words);

}  // namespace libprobe::bake
