#pragma once

// The tables of Khronos Data Format 1.4, "Universal ASTC Compressed Texture Images".

#include <vector>

#include "io/basis/astc.hpp"
#include "io/basis/bit_reader.hpp"

namespace libprobe::bake::basis {

struct UastcLayout {
    unsigned code, code_bits;  ///< What a block starts with.
    unsigned hint_bits;        ///< They come next, and serve only those who transcode to BC1 or ETC.
    unsigned channels;         ///< 2 is grey and alpha. 0 is a block of one colour, which has none of the rest.
    unsigned subsets, planes;
    EndpointRange endpoints;
    unsigned weight_bits;
};

struct UastcMode : UastcLayout {
    std::vector<Partition> partitions;  ///< Just one, all zeros, in a mode of one subset.
    std::array<std::uint8_t, 256> endpoint_values;
    std::array<std::uint8_t, 32> weight_values;
};

/// Reads the first bits of a block. Throws for the mode that is reserved.
[[nodiscard]] const UastcMode& read_uastc_mode(BitReader& bits);

}  // namespace libprobe::bake::basis
