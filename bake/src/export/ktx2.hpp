#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace libprobe::bake {

/// The values are Vulkan's.
enum class TexelFormat : std::uint32_t { rgba8 = 37, rgba8_snorm = 38, rgba16f = 97, rgb9e5 = 123, bc6h = 143 };

/// Each returns a KTX 2.0 file of linear Rec. 709 texels.
[[nodiscard]] std::vector<std::byte> encode_ktx2_volume(TexelFormat format, const std::array<std::uint32_t, 3>& size,
                                                        std::span<const std::byte> texels);

/// RGB9E5. `levels` starts with the largest, which is `size` texels wide, and each holds its six faces.
[[nodiscard]] std::vector<std::byte> encode_ktx2_cubemap(std::uint32_t size,
                                                         std::span<const std::span<const std::uint32_t>> levels);

/// `levels` starts with the largest, and each holds all `layers`, of which 0 means a texture that is no array.
[[nodiscard]] std::vector<std::byte> encode_ktx2_image(TexelFormat format, std::uint32_t width, std::uint32_t height,
                                                       std::uint32_t layers,
                                                       std::span<const std::vector<std::uint32_t>> levels,
                                                       bool use_zstd);

}  // namespace libprobe::bake
