#include "export/ktx2.hpp"

#include <string_view>

#include "core/bytes.hpp"
#include "io/fail.hpp"
#include "io/zstd.hpp"

namespace libprobe::bake {
namespace {

/// One field of a texel, in the terms of the Khronos Data Format Specification 1.3.
struct FormatSample {
    std::uint16_t bit_offset;
    std::uint8_t bits_minus_one, channel_and_flags;
    std::uint32_t position, lower, upper;
};

std::vector<FormatSample> format_samples(TexelFormat format) {
    constexpr std::uint8_t alpha = 15, exponent = 0x20, is_signed = 0x40, is_float = 0x80;
    constexpr auto one = std::bit_cast<std::uint32_t>(1.0f);
    if (format == TexelFormat::bc6h) return {{0, 127, is_float, 0, 0, one}};
    std::vector<FormatSample> samples;
    if (format != TexelFormat::rgb9e5) {
        FormatSample sample =
            format == TexelFormat::rgba16f
                ? FormatSample{0, 15, is_signed | is_float, 0, std::bit_cast<std::uint32_t>(-1.0f), one}
                : FormatSample{0, 7, is_signed, 0, static_cast<std::uint32_t>(-127), 127};
        if (format == TexelFormat::rgba8) sample = {0, 7, 0, 0, 0, 255};
        for (const std::uint8_t channel : std::array<std::uint8_t, 4>{0, 1, 2, alpha}) {
            samples.emplace_back(sample).channel_and_flags |= channel;
            sample.bit_offset += sample.bits_minus_one + 1;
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
    constexpr std::uint32_t khronos_basic = 0, version = 2, bt709_linear = 0x010100, rgb = 1, bc6h = 133,
                            four_by_four = 0x0303;
    const bool is_block = format == TexelFormat::bc6h;
    ByteWriter writer;
    writer.write(std::array<std::uint32_t, 7>{4 + block_bytes, khronos_basic, version | block_bytes << 16,
                                              bt709_linear | (is_block ? bc6h : rgb), is_block ? four_by_four : 0,
                                              texel_bytes, 0});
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

struct TextureShape {
    std::array<std::uint32_t, 3> size;
    std::uint32_t layers = 0, faces = 1;
};

std::vector<std::byte> encode_ktx2(TexelFormat format, const TextureShape& shape,
                                   const std::vector<std::span<const std::byte>>& levels, bool use_zstd = false) {
    const std::uint32_t texel_bytes = format == TexelFormat::bc6h ? 16 : format == TexelFormat::rgba16f ? 8 : 4;
    const std::uint32_t type_bytes = format == TexelFormat::rgb9e5 ? 4 : format == TexelFormat::rgba16f ? 2 : 1;
    const std::uint32_t alignment = use_zstd ? 1 : texel_bytes;
    std::vector<std::vector<std::byte>> packed(use_zstd ? levels.size() : 0);
    std::vector<std::span<const std::byte>> stored = levels;
    for (std::size_t level = 0; level < packed.size(); ++level)
        stored[level] = packed[level] = zstd_compressed(levels[level], 15);
    const std::vector<std::byte> descriptor = format_descriptor(format, texel_bytes), metadata = writer_metadata();
    const auto count = static_cast<std::uint32_t>(levels.size());
    const auto descriptor_bytes = static_cast<std::uint32_t>(descriptor.size());
    const auto metadata_bytes = static_cast<std::uint32_t>(metadata.size());
    const std::uint32_t descriptor_at = 80 + 24 * count, metadata_at = descriptor_at + descriptor_bytes;

    ByteWriter writer;
    writer.write_array(std::string_view("\xabKTX 20\xbb\r\n\x1a\n"));
    constexpr std::uint32_t zstd_scheme = 2;
    const auto& [size, layers, faces] = shape;
    writer.write(std::array{static_cast<std::uint32_t>(format), type_bytes, size[0], size[1], size[2], layers, faces,
                            count, use_zstd ? zstd_scheme : 0, descriptor_at, descriptor_bytes, metadata_at,
                            metadata_bytes});
    writer.write(std::array<std::uint64_t, 2>{});

    // The index lists the largest level first, and the file stores it last.
    std::uint64_t end = (metadata_at + metadata_bytes + alignment - 1) / alignment * alignment;
    for (const auto& level : stored) end += level.size();
    for (std::size_t level = 0; level < levels.size(); ++level) {
        end -= stored[level].size();
        writer.write(std::array<std::uint64_t, 3>{end, stored[level].size(), levels[level].size()});
    }
    writer.write_array(descriptor);
    writer.write_array(metadata);
    writer.align(alignment);
    for (std::size_t level = levels.size(); level-- > 0;) writer.write_array(stored[level]);
    return writer.take();
}

}  // namespace

std::vector<std::byte> encode_ktx2_volume(TexelFormat format, const std::array<std::uint32_t, 3>& size,
                                          std::span<const std::byte> texels) {
    return encode_ktx2(format, {size}, {texels});
}

std::vector<std::byte> encode_ktx2_cubemap(std::uint32_t size, std::span<const std::span<const std::uint32_t>> levels) {
    std::vector<std::span<const std::byte>> bytes;
    for (const auto& level : levels) bytes.push_back(std::as_bytes(level));
    return encode_ktx2(TexelFormat::rgb9e5, {{size, size, 0}, 0, 6}, bytes);
}

std::vector<std::byte> encode_ktx2_image(TexelFormat format, std::uint32_t width, std::uint32_t height,
                                         std::uint32_t layers, std::span<const std::vector<std::uint32_t>> levels,
                                         bool use_zstd) {
    std::vector<std::span<const std::byte>> bytes;
    for (const auto& level : levels) bytes.push_back(std::as_bytes(std::span(level)));
    return encode_ktx2(format, {{width, height, 0}, layers}, bytes, use_zstd);
}

}  // namespace libprobe::bake
