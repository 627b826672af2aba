#pragma once

// KTX 2.0, appendix "BasisLZ/ETC1S Bitstream Specification", "ETC1S Slice Huffman Tables" and "ETC1S Slice Decoding".

#include <vector>

#include "io/basis/etc1s_codebooks.hpp"
#include "io/basis/huffman.hpp"

namespace libprobe::bake::basis {

/// What all the slices of a file share. The last five are in the order of the file.
struct SliceTables {
    std::vector<Palette> palettes;
    std::vector<Selector> selectors;
    HuffmanCode predictions, endpoint_steps, selector_symbols, selector_runs;
    std::uint32_t history_size;
};

/// A slice is one opaque image, as an endpoint and a selector for each block. It must not be a video's P-frame.
class SliceReader {
public:
    /// `tables` and `bytes` must outlive the reader. `columns` is the width in blocks.
    SliceReader(const SliceTables& tables, ByteView bytes, std::size_t columns);

    /// Row by row.
    [[nodiscard]] Block next_block();

private:
    /// Where a block takes its endpoint from, with the values that the file gives them.
    enum class Prediction { left, above, above_left, step };

    Prediction next_prediction();
    std::uint32_t next_endpoint();
    std::uint32_t next_selector();
    std::uint64_t read_long_count(unsigned digit_bits);

    const SliceTables& tables_;
    BitReader bits_;
    std::size_t column_ = 0, row_ = 0;

    std::vector<std::uint8_t> group_predictions_;  ///< For each 2 x 2 blocks of these two rows, two bits a block.
    std::uint8_t last_group_ = 0;
    std::uint64_t groups_to_repeat_ = 0;

    std::vector<std::uint32_t> endpoints_, endpoints_above_;
    std::uint32_t last_endpoint_ = 0;

    std::vector<std::uint32_t> history_;  ///< Recent selectors, with the most used near the front.
    std::size_t history_cursor_;
    std::uint64_t selectors_to_repeat_ = 0;
};

}  // namespace libprobe::bake::basis
