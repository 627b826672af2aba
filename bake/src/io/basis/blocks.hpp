#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "libprobe/bake/scene.hpp"

namespace libprobe::bake::basis {

using Rgba8 = std::array<std::uint8_t, 4>;
/// 4 x 4 texels, row by row.
using Block = std::array<Rgba8, 16>;

constexpr std::size_t blocks_along(std::uint32_t texels) {
    return (std::size_t{texels} + 3) / 4;
}

/// Calls `next_block` for each block, row by row, and drops the texels that overhang the image.
template <class NextBlock>
Image assemble_blocks(std::uint32_t width, std::uint32_t height, NextBlock&& next_block) {
    Image image{width, height, {}};
    image.texels.reserve(std::size_t{width} * height);
    for (std::size_t top = 0; top < height; top += 4) {
        const std::size_t rows = std::min<std::size_t>(4, height - top);
        // Grown as it is filled, so that a small file that claims a large size fails before the memory is touched.
        image.texels.resize((top + rows) * width);
        for (std::size_t left = 0; left < width; left += 4) {
            const Block block = next_block();
            const std::size_t columns = std::min<std::size_t>(4, width - left);
            for (std::size_t row = 0; row < rows; ++row) {
                std::copy_n(&block[4 * row], columns, &image.texels[(top + row) * width + left]);
            }
        }
    }
    return image;
}

}  // namespace libprobe::bake::basis
