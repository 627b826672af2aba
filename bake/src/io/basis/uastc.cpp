#include "io/basis/uastc.hpp"

#include <bit>

#include "io/basis/blocks.hpp"
#include "io/basis/sections.hpp"
#include "io/basis/uastc_modes.hpp"

namespace libprobe::bake::basis {
namespace {

/// The low and the high colour of each subset.
using SubsetEnds = std::array<std::array<Rgba8, 2>, 3>;

/// "Extracting endpoints": the digits of all the values come first, and then the plain bits of each.
SubsetEnds read_subset_ends(BitReader& bits, const UastcMode& mode) {
    const auto [base, plain_bits] = mode.endpoints;
    const unsigned count = 2 * mode.channels * mode.subsets;
    std::array<unsigned, 18> digits{};  // The most values are those of three subsets of RGB.
    if (base > 1) {
        // Five trits or three quints make one number, which takes as few bits as hold it.
        const unsigned group = base == 3 ? 5 : 3;
        for (unsigned first = 0; first < count; first += group) {
            const unsigned end = std::min(first + group, count);
            unsigned combinations = 1;
            for (unsigned i = first; i < end; ++i) combinations *= base;
            unsigned number = bits.read(std::bit_width(combinations - 1));
            for (unsigned i = first; i < end; ++i, number /= base) digits[i] = number % base;
        }
    }

    SubsetEnds ends{};
    for (unsigned subset = 0, i = 0; subset < mode.subsets; ++subset) {
        for (unsigned c = 0; c < mode.channels; ++c) {
            for (Rgba8& end : ends[subset])
                end[c] = mode.endpoint_values[digits[i++] << plain_bits | bits.read(plain_bits)];
        }
        for (Rgba8& end : ends[subset]) {
            if (mode.channels == 2) end = {end[0], end[0], end[0], end[1]};
            if (mode.channels == 3) end[3] = 255;
        }
    }
    return ends;
}

Block decode_uastc_block(BitReader bits) {
    const UastcMode& mode = read_uastc_mode(bits);
    Block block;
    if (mode.channels == 0) {
        block.fill(std::bit_cast<Rgba8>(bits.read(32)));
        return block;
    }
    bits.read(mode.hint_bits);
    const std::uint32_t pattern = bits.read(std::bit_width(mode.partitions.size() - 1));
    require_intact(pattern < mode.partitions.size());
    // The channel that the second plane of weights is for. Beside grey it can only be alpha.
    const unsigned apart = mode.planes == 2 && mode.channels > 2 ? bits.read(2) : 3;
    const SubsetEnds ends = read_subset_ends(bits, mode);

    std::array<bool, 3> begun{};
    for (std::size_t texel = 0; texel < block.size(); ++texel) {
        // The first texel of a subset, its anchor, is nearer the low end, so the top bit of its weights is left out.
        const unsigned subset = mode.partitions[pattern][texel];
        const unsigned weight_bits = begun[subset] ? mode.weight_bits : mode.weight_bits - 1;
        begun[subset] = true;
        const unsigned first = mode.weight_values[bits.read(weight_bits)];
        const unsigned second = mode.planes == 2 ? mode.weight_values[bits.read(weight_bits)] : first;
        const auto& [low, high] = ends[subset];
        for (unsigned c = 0; c < 4; ++c) block[texel][c] = astc_blend(low[c], high[c], c == apart ? second : first);
    }
    return block;
}

}  // namespace

Image decode_uastc(ByteView blocks, std::uint32_t width, std::uint32_t height) {
    std::size_t next = 0;
    return assemble_blocks(width, height, [&] {
        return decode_uastc_block(BitReader(section_of(blocks, uastc_block_bytes * next++, uastc_block_bytes)));
    });
}

}  // namespace libprobe::bake::basis
