#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace libprobe::bake {

/// The values are Vulkan's.
enum class TexelFormat : std::uint32_t { rgba16f = 97, rgb9e5 = 123 };

/// Each returns an uncompressed KTX 2.0 file of linear Rec. 709 texels.
[[nodiscard]] std::vector<std::byte> encode_ktx2_volume(TexelFormat format, const std::array<std::uint32_t, 3>& size,
                                                        std::span<const std::byte> texels);

/// RGB9E5. `levels` starts with the largest, which is `size` texels wide, and each holds its six faces.
[[nodiscard]] std::vector<std::byte> encode_ktx2_cubemap(std::uint32_t size,
                                                         std::span<const std::span<const std::uint32_t>> levels);

}  // namespace libprobe::bake
