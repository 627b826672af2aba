#pragma once

// The only door to stb, libwebp and OpenEXR. Each function throws Error with the reason; the caller names the file.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/files.hpp"
#include "libprobe/bake/scene.hpp"

namespace libprobe::bake {

/// The linear value of each sRGB code.
extern const std::array<float, 256> srgb_to_linear;

struct ImageSize {
    std::uint64_t width = 0, height = 0;
};

/// Throws if a side is past limits::image_side.
void check_image_size(ImageSize size);

/// From the header alone. The type is told by the first bytes: PNG, JPEG, WebP, KTX2, or another that stb reads.
[[nodiscard]] ImageSize image_size(ByteView file);
/// 16-bit channels are cut to 8.
[[nodiscard]] Image decode_image(ByteView file);
/// A Radiance .hdr or an OpenEXR file, top row first, in linear Rec. 709 and with any exposure undone.
[[nodiscard]] SkyImage decode_hdr_image(ByteView file);

/// The bytes of a file, for save(). Row 0 is the top.
[[nodiscard]] std::vector<std::byte> encode_png(const Image& image);
/// RGB as 32-bit floats, without loss.
[[nodiscard]] std::vector<std::byte> encode_exr(std::uint32_t width, std::uint32_t height, std::span<const Rgb> texels);

}  // namespace libprobe::bake
