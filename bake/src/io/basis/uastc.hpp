#pragma once

// Khronos Data Format 1.4, "Universal ASTC Compressed Texture Images", "Decoding process".

#include "io/files.hpp"
#include "libprobe/bake/scene.hpp"

namespace libprobe::bake::basis {

inline constexpr std::size_t uastc_block_bytes = 16;

/// Throws for an invalid block, where a GPU would show magenta: that colour is not to be baked into a level.
[[nodiscard]] Image decode_uastc(ByteView blocks, std::uint32_t width, std::uint32_t height);

}  // namespace libprobe::bake::basis
