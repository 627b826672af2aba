#include "io/basis/huffman.hpp"

namespace libprobe::bake::basis {

HuffmanCode::HuffmanCode(BitReader& bits) {
    const std::uint32_t symbol_count = bits.read(14);
    if (symbol_count == 0) return;  // A code that is never used has no more to it.

    // The lengths are written in a code of their own, whose lengths come in this order.
    constexpr std::array order{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    std::array<std::uint8_t, order.size()> inner_lengths{};
    const std::uint32_t given = bits.read(5);
    require_intact(given <= order.size());
    for (std::uint32_t i = 0; i < given; ++i) inner_lengths[order[i]] = bits.read(3);
    HuffmanCode inner;
    inner.assign(inner_lengths);

    // Its four symbols past the longest length stand for runs.
    struct Run {
        bool of_zeros;  ///< Otherwise of the length before.
        unsigned shortest, extra_bits;
    };
    constexpr Run runs[]{{true, 3, 3}, {true, 11, 7}, {false, 3, 2}, {false, 7, 7}};
    std::vector<std::uint8_t> lengths;
    while (lengths.size() < symbol_count) {
        const std::uint32_t symbol = inner.decode(bits);
        if (symbol <= longest) {
            lengths.push_back(symbol);
            continue;
        }
        const Run& run = runs[symbol - longest - 1];
        require_intact(run.of_zeros || (!lengths.empty() && lengths.back() != 0));
        const std::uint8_t length = run.of_zeros ? 0 : lengths.back();
        lengths.resize(lengths.size() + run.shortest + bits.read(run.extra_bits), length);
    }
    require_intact(lengths.size() == symbol_count);
    assign(lengths);
}

void HuffmanCode::assign(std::span<const std::uint8_t> lengths) {
    std::uint32_t free_codes = 1;
    for (unsigned length = 1; length <= longest; ++length) {
        for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
            if (lengths[symbol] != length) continue;
            symbols_.push_back(symbol);
            ++count_of_length_[length];
        }
        require_intact(count_of_length_[length] <= 2 * free_codes);
        free_codes = 2 * free_codes - count_of_length_[length];
    }
}

std::uint32_t HuffmanCode::decode(BitReader& bits) const {
    // Of the bit strings of one length that no shorter code begins, the lowest are the codes of that length. `rank` is
    // the place among those strings of the bits read so far.
    std::uint32_t rank = bits.read(1), shorter = 0;
    for (unsigned length = 1; rank >= count_of_length_[length]; ++length) {
        require_intact(length < longest);
        shorter += count_of_length_[length];
        rank = 2 * (rank - count_of_length_[length]) + bits.read(1);
    }
    return symbols_[shorter + rank];
}

}  // namespace libprobe::bake::basis
