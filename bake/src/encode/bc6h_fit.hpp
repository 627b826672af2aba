#pragma once

#include <array>
#include <cstdint>

#include "core/bc6h.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {

struct Bc6hBlock {
    std::array<std::uint32_t, 4> words;
    std::array<Rgb, 16> decoded;
};

/// 4 x 4 texels in rows, as unsigned BC6H. It seeks the least error of each texel relative to its own length.
[[nodiscard]] Bc6hBlock encode_bc6h(const std::array<Color, 16>& texels);

}  // namespace libprobe::bake
