#include "io/basis/basis_lz.hpp"

#include "io/basis/etc1s_slice.hpp"
#include "io/basis/sections.hpp"

namespace libprobe::bake::basis {
namespace {

struct GlobalDataHeader {
    std::uint16_t endpoint_count, selector_count;
    std::uint32_t endpoints_length, selectors_length, tables_length, extended_length;
};

/// One for each image follows the header, starting with level 0.
struct ImageDescriptor {
    std::uint32_t flags, color_offset, color_length, alpha_offset, alpha_length;
};

SliceTables read_slice_tables(ByteView global_data) {
    const auto header = record_at<GlobalDataHeader>(global_data, 0);
    // Nothing may follow the four sections, so they are found from the end, without counting the images.
    const auto cut_last = [&](std::uint32_t length) {
        require_intact(length <= global_data.size());
        const ByteView last = global_data.last(length);
        global_data = global_data.first(global_data.size() - length);
        return last;
    };
    cut_last(header.extended_length);
    BitReader bits(cut_last(header.tables_length));
    const ByteView selectors = cut_last(header.selectors_length), endpoints = cut_last(header.endpoints_length);
    // Braces are evaluated in order.
    return {.palettes = read_endpoint_codebook(endpoints, header.endpoint_count),
            .selectors = read_selector_codebook(selectors, header.selector_count),
            .predictions = HuffmanCode(bits),
            .endpoint_steps = HuffmanCode(bits),
            .selector_symbols = HuffmanCode(bits),
            .selector_runs = HuffmanCode(bits),
            .history_size = bits.read(13)};
}

}  // namespace

Image decode_basis_lz(ByteView global_data, ByteView level, std::uint32_t width, std::uint32_t height) {
    const SliceTables tables = read_slice_tables(global_data);
    const auto image = record_at<ImageDescriptor>(global_data, sizeof(GlobalDataHeader));
    constexpr std::uint32_t is_p_frame = 2;  // Which the first image cannot be.
    require_intact((image.flags & is_p_frame) == 0);

    SliceReader color(tables, section_of(level, image.color_offset, image.color_length), blocks_along(width));
    SliceReader alpha(tables, section_of(level, image.alpha_offset, image.alpha_length), blocks_along(width));
    return assemble_blocks(width, height, [&] {
        Block block = color.next_block();
        if (image.alpha_length == 0) return block;
        // The slices share their endpoints, so this one is only nearly grey. The specification names its red, but
        // Basis Universal's transcoder, and so every viewer, takes its green.
        const Block grey = alpha.next_block();
        for (std::size_t i = 0; i < block.size(); ++i) block[i][3] = grey[i][1];
        return block;
    });
}

}  // namespace libprobe::bake::basis
