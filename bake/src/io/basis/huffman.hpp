#pragma once

// KTX 2.0, appendix "BasisLZ/ETC1S Bitstream Specification", "Compressed Huffman Tables".

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "io/basis/bit_reader.hpp"

namespace libprobe::bake::basis {

/// A canonical code, as in RFC 1951, section 3.2.2.
class HuffmanCode {
public:
    /// Reads the code's description.
    explicit HuffmanCode(BitReader& bits);

    /// Throws if the bits are no symbol's. The symbol is below 2^14, and otherwise the caller's to check.
    [[nodiscard]] std::uint32_t decode(BitReader& bits) const;

private:
    static constexpr unsigned longest = 16;

    HuffmanCode() = default;
    void assign(std::span<const std::uint8_t> lengths);

    std::array<std::uint32_t, longest + 1> count_of_length_{};
    std::vector<std::uint16_t> symbols_;  ///< In the order of their codes: by length, then by value.
};

}  // namespace libprobe::bake::basis
