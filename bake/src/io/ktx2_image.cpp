#include "io/ktx2_image.hpp"

#include <zstd.h>

#include <memory>
#include <new>

#include "io/basis/basis_lz.hpp"
#include "io/basis/blocks.hpp"
#include "io/basis/sections.hpp"
#include "io/basis/uastc.hpp"

namespace libprobe::bake {
namespace {

enum class Ktx2Scheme : std::uint32_t { none, basis_lz, zstandard };

/// KTX 2.0, "File Structure", up to the first entry of the level index, which is the largest level's.
struct Ktx2Header {
    std::array<char, 12> identifier;
    std::uint32_t vk_format, type_size, width, height, depth, layers, faces, levels;
    Ktx2Scheme supercompression;
    std::uint32_t descriptor_offset, descriptor_length, metadata_offset, metadata_length;
    std::uint64_t global_offset, global_length;
    std::uint64_t level_offset, level_length, level_inflated_length;
};

enum class Ktx2Codec { etc1s, uastc, rgb8, rgba8 };
/// What the four decoded channels hold. `rrrg` has the second of two channels in the place of alpha.
enum class Ktx2Channels { rgba, rgb, rrr, rrrg, rg };

struct Ktx2Format {
    Ktx2Codec codec;
    Ktx2Channels channels;
};

Ktx2Header read_ktx2_header(ByteView file) {
    if (as_text(file).starts_with("\xABKTX 11"))
        fail("is KTX 1, which cannot be decoded (use KTX2, PNG, JPEG or WebP)");
    const auto header = basis::record_at<Ktx2Header>(file, 0);
    basis::require_intact(as_text(file).starts_with("\xABKTX 20\xBB\r\n\x1A\n") && header.width > 0);
    return header;
}

/// KTX 2.0, "Data Format Descriptor", and Khronos Data Format 1.4, "Khronos Basic Data Format Descriptor Block".
Ktx2Format read_ktx2_format(ByteView file, const Ktx2Header& header) {
    // VK_FORMAT_R8G8B8 and VK_FORMAT_R8G8B8A8, each as UNORM and as SRGB.
    if (header.vk_format == 23 || header.vk_format == 29) return {Ktx2Codec::rgb8, Ktx2Channels::rgb};
    if (header.vk_format == 37 || header.vk_format == 43) return {Ktx2Codec::rgba8, Ktx2Channels::rgba};

    const ByteView descriptor = basis::section_of(file, header.descriptor_offset, header.descriptor_length);
    constexpr std::size_t block_length_at = 10, model_at = 12, samples_at = 28, sample_length = 16;
    const auto channel_of = [&](std::size_t sample) {
        return basis::record_at<std::uint8_t>(descriptor, samples_at + sample_length * sample + 3) & 15;
    };
    constexpr std::uint8_t etc1s_model = 163, uastc_model = 166;
    const auto model = basis::record_at<std::uint8_t>(descriptor, model_at);
    if (model == etc1s_model) {
        constexpr int rrr = 3, ggg = 4;
        if (basis::record_at<std::uint16_t>(descriptor, block_length_at) > samples_at + sample_length) {
            return {Ktx2Codec::etc1s, channel_of(1) == ggg ? Ktx2Channels::rrrg : Ktx2Channels::rgba};
        }
        return {Ktx2Codec::etc1s, channel_of(0) == rrr ? Ktx2Channels::rrr : Ktx2Channels::rgb};
    }
    if (model == uastc_model) {
        constexpr int rgb = 0, rrr = 4, rrrg = 5, rg = 6;
        const int channel = channel_of(0);
        return {Ktx2Codec::uastc, channel == rgb    ? Ktx2Channels::rgb
                                  : channel == rrr  ? Ktx2Channels::rrr
                                  : channel == rrrg ? Ktx2Channels::rrrg
                                  : channel == rg   ? Ktx2Channels::rg
                                                    : Ktx2Channels::rgba};
    }
    fail("is KTX2 of Vulkan format {} and colour model {}, which cannot be decoded (use ETC1S, UASTC LDR 4x4 or RGBA8)",
         header.vk_format, model);
}

/// Only the first `length` bytes, since a level holds all its layers and faces in one stream.
FileBytes inflate_start_of(ByteView stream, std::size_t length) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    FileBytes bytes(length);
    ZSTD_inBuffer in{stream.data(), stream.size(), 0};
    ZSTD_outBuffer out{bytes.data(), bytes.size(), 0};
    while (out.pos < out.size) {
        const std::size_t before = in.pos + out.pos;
        const bool failed = ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) != 0;
        basis::require_intact(!failed && in.pos + out.pos > before);
    }
    return bytes;
}

Image decode_ktx2_level(ByteView file, const Ktx2Header& header, Ktx2Codec codec, std::uint32_t height) {
    const std::uint32_t width = header.width;
    ByteView level = basis::section_of(file, header.level_offset, header.level_length);
    if (codec == Ktx2Codec::etc1s && header.supercompression == Ktx2Scheme::basis_lz) {
        const ByteView global_data = basis::section_of(file, header.global_offset, header.global_length);
        return basis::decode_basis_lz(global_data, level, width, height);
    }
    const bool is_deflated = header.supercompression == Ktx2Scheme::zstandard;
    if (codec == Ktx2Codec::etc1s || (!is_deflated && header.supercompression != Ktx2Scheme::none)) {
        fail("is KTX2 with supercompression scheme {}, which cannot be decoded (use BasisLZ for ETC1S, or Zstandard)",
             static_cast<std::uint32_t>(header.supercompression));
    }

    const std::size_t texels = std::size_t{width} * height, stride = codec == Ktx2Codec::rgb8 ? 3 : 4;
    const std::size_t blocks = basis::blocks_along(width) * basis::blocks_along(height);
    const std::size_t length = codec == Ktx2Codec::uastc ? basis::uastc_block_bytes * blocks : stride * texels;
    basis::require_intact(length <= (is_deflated ? header.level_inflated_length : level.size()));
    FileBytes inflated;
    if (is_deflated) level = inflated = inflate_start_of(level, length);
    if (codec == Ktx2Codec::uastc) return basis::decode_uastc(level, width, height);

    Image image{width, height, std::vector<basis::Rgba8>(texels)};
    for (std::size_t i = 0; i < texels; ++i) std::copy_n(&level[stride * i], stride, image.texels[i].begin());
    return image;
}

basis::Rgba8 arrange_channels(basis::Rgba8 stored, Ktx2Channels channels) {
    const auto [r, g, b, a] = stored;
    switch (channels) {
        case Ktx2Channels::rgb:
            return {r, g, b, 255};
        case Ktx2Channels::rrr:
            return {r, r, r, 255};
        case Ktx2Channels::rrrg:
            return {r, a, 0, 255};
        case Ktx2Channels::rg:
            return {r, g, 0, 255};
        case Ktx2Channels::rgba:
            break;
    }
    return stored;
}

}  // namespace

bool is_ktx(ByteView file) {
    return as_text(file).starts_with("\xABKTX");
}

ImageSize ktx2_size(ByteView file) {
    const Ktx2Header header = read_ktx2_header(file);
    return {header.width, std::max(header.height, 1u)};  // A texture of one dimension has a height of 0.
}

Image decode_ktx2(ByteView file) {
    const ImageSize size = ktx2_size(file);
    check_image_size(size);
    const Ktx2Header header = read_ktx2_header(file);
    const Ktx2Format format = read_ktx2_format(file, header);
    Image image = decode_ktx2_level(file, header, format.codec, size.height);
    for (basis::Rgba8& texel : image.texels) texel = arrange_channels(texel, format.channels);
    return image;
}

}  // namespace libprobe::bake
