#pragma once

// Reads KTX 2.0 files as KHR_texture_basisu has them: ETC1S under BasisLZ, or UASTC, bare or under Zstandard. Plain
// 8-bit RGB and RGBA are read too. Each function throws Error with the reason.

#include "io/images.hpp"

namespace libprobe::bake {

/// By its first bytes. The older KTX 1 counts too, so that it is refused by name.
[[nodiscard]] bool is_ktx(ByteView file);
[[nodiscard]] ImageSize ktx2_size(ByteView file);

/// Level 0 of the first layer and face. One channel becomes grey, and two become red and green, with no blue.
/// Metadata is ignored: glTF allows no swizzle and no other orientation, and the material says what is sRGB.
[[nodiscard]] Image decode_ktx2(ByteView file);

}  // namespace libprobe::bake
