#include "export/ktx2.hpp"

#include <string_view>

#include "core/bytes.hpp"

namespace libprobe::bake {
namespace {

/// One field of a texel, in the terms of the Khronos Data Format Specification 1.3.
struct FormatSample {
    std::uint16_t bit_offset;
    std::uint8_t bits_minus_one, channel_and_flags;
    std::uint32_t position, lower, upper;
};

std::vector<FormatSample> format_samples(TexelFormat format) {
    constexpr std::uint8_t alpha = 15, exponent = 0x20, signed_float = 0xc0;
    std::vector<FormatSample> samples;
    if (format == TexelFormat::rgba16f) {
        for (const std::uint8_t channel : std::array<std::uint8_t, 4>{0, 1, 2, alpha}) {
            samples.push_back({static_cast<std::uint16_t>(16 * samples.size()), 15,
                               static_cast<std::uint8_t>(channel | signed_float), 0,
                               std::bit_cast<std::uint32_t>(-1.0f), std::bit_cast<std::uint32_t>(1.0f)});
        }
        return samples;
    }
    for (std::uint8_t channel = 0; channel < 3; ++channel) {
        samples.push_back({static_cast<std::uint16_t>(9 * channel), 8, channel, 0, 0, 8448});
        samples.push_back({27, 4, static_cast<std::uint8_t>(channel | exponent), 0, 15, 31});
    }
    return samples;
}

std::vector<std::byte> format_descriptor(TexelFormat format, std::uint32_t texel_bytes) {
    const std::vector<FormatSample> samples = format_samples(format);
    const auto block_bytes = static_cast<std::uint32_t>(24 + sizeof(FormatSample) * samples.size());
    constexpr std::uint32_t khronos_basic = 0, version = 2, rgb_bt709_linear = 0x010101, single_texel = 0;
    ByteWriter writer;
    writer.write(std::array<std::uint32_t, 7>{4 + block_bytes, khronos_basic, version | block_bytes << 16,
                                              rgb_bt709_linear, single_texel, texel_bytes, 0});
    writer.write_array(samples);
    return writer.take();
}

std::vector<std::byte> writer_metadata() {
    constexpr char entry[] = "KTXwriter\0libprobe " LIBPROBE_VERSION;
    ByteWriter writer;
    writer.write(static_cast<std::uint32_t>(sizeof entry));
    writer.write_array(std::string_view(entry, sizeof entry));
    writer.align(4);
    return writer.take();
}

std::vector<std::byte> encode_ktx2(TexelFormat format, const std::array<std::uint32_t, 3>& size, std::uint32_t faces,
                                   const std::vector<std::span<const std::byte>>& levels) {
    const bool is_half = format == TexelFormat::rgba16f;
    const std::uint32_t texel_bytes = is_half ? 8 : 4, type_bytes = is_half ? 2 : 4;
    const std::vector<std::byte> descriptor = format_descriptor(format, texel_bytes), metadata = writer_metadata();
    const auto count = static_cast<std::uint32_t>(levels.size());
    const auto descriptor_bytes = static_cast<std::uint32_t>(descriptor.size());
    const auto metadata_bytes = static_cast<std::uint32_t>(metadata.size());
    const std::uint32_t descriptor_at = 80 + 24 * count, metadata_at = descriptor_at + descriptor_bytes;

    ByteWriter writer;
    writer.write_array(std::string_view("\xabKTX 20\xbb\r\n\x1a\n"));
    constexpr std::uint32_t no_layers = 0, no_supercompression = 0;
    writer.write(std::array{static_cast<std::uint32_t>(format), type_bytes, size[0], size[1], size[2], no_layers, faces,
                            count, no_supercompression, descriptor_at, descriptor_bytes, metadata_at, metadata_bytes});
    writer.write(std::array<std::uint64_t, 2>{});

    // The index lists the largest level first, and the file stores it last.
    std::uint64_t end = (metadata_at + metadata_bytes + texel_bytes - 1) / texel_bytes * texel_bytes;
    for (const auto& level : levels) end += level.size();
    for (const auto& level : levels) {
        end -= level.size();
        writer.write(std::array<std::uint64_t, 3>{end, level.size(), level.size()});
    }
    writer.write_array(descriptor);
    writer.write_array(metadata);
    writer.align(texel_bytes);
    for (std::size_t level = levels.size(); level-- > 0;) writer.write_array(levels[level]);
    return writer.take();
}

}  // namespace

std::vector<std::byte> encode_ktx2_volume(TexelFormat format, const std::array<std::uint32_t, 3>& size,
                                          std::span<const std::byte> texels) {
    return encode_ktx2(format, size, 1, {texels});
}

std::vector<std::byte> encode_ktx2_cubemap(std::uint32_t size, std::span<const std::span<const std::uint32_t>> levels) {
    std::vector<std::span<const std::byte>> bytes;
    for (const auto& level : levels) bytes.push_back(std::as_bytes(level));
    return encode_ktx2(TexelFormat::rgb9e5, {size, size, 0}, 6, bytes);
}

}  // namespace libprobe::bake
