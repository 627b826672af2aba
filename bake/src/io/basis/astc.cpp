#include "io/basis/astc.hpp"

#include <algorithm>
#include <string_view>

namespace libprobe::bake::basis {
namespace {

/// The specification's hash52, with each of its sums of shifts as one product.
std::uint32_t partition_hash(std::uint32_t x) {
    x = (x ^ x >> 15) * (1 - (1u << 17)) * 129 * 17;
    x = (x ^ x >> 5) * 65537;
    x ^= x >> 7;
    x ^= x >> 3;
    x ^= x << 6;
    return x ^ x >> 17;
}

/// Widens a number by writing its bits again and again.
unsigned replicate_bits(unsigned value, unsigned bits, unsigned wanted) {
    for (; bits < wanted; bits *= 2) value |= value << bits;
    return value >> (bits - wanted);
}

/// A row of the table of unquantization parameters.
struct DigitRule {
    EndpointRange range;
    std::string_view spread;  ///< B: nine bits, each 0 or a plain bit, of which `a` is the lowest.
    unsigned digit_step;      ///< C.
};

constexpr DigitRule digit_rules[]{{{3, 2}, "b000b0bb0", 93},
                                  {{5, 3}, "cb0000cbc", 26},
                                  {{3, 4}, "dcb000dcb", 22},
                                  {{5, 5}, "edcb0000e", 6},
                                  {{3, 6}, "fedcb000f", 5}};

unsigned unquantize_with_digit(const DigitRule& rule, unsigned stored) {
    unsigned spread = 0;
    for (const char bit : rule.spread) spread = 2 * spread + (bit == '0' ? 0 : stored >> (bit - 'a') & 1);
    const unsigned lower_half = ((stored >> rule.range.bits) * rule.digit_step + spread) / 4;
    // The lowest bit mirrors the value into the upper half.
    return stored % 2 == 0 ? lower_half : 255 - lower_half;
}

}  // namespace

Partition astc_partition(std::uint32_t seed, unsigned subsets) {
    // Each subset has a sawtooth over the block, with slopes and a phase from the hash. The highest takes the texel.
    const std::uint32_t hash = partition_hash(seed + 1024 * (subsets - 1));
    const unsigned by_seed = (seed & 2) != 0 ? 4 : 5, by_count = subsets == 3 ? 6 : 5;
    const unsigned x_shift = seed % 2 != 0 ? by_seed : by_count, y_shift = seed % 2 != 0 ? by_count : by_seed;
    const auto slope = [&](unsigned nibble, unsigned shift) {
        const unsigned root = hash >> 4 * nibble & 15;
        return 2 * (root * root >> shift);  // Doubled, as for every block of under 31 texels.
    };

    Partition partition;
    for (unsigned texel = 0; texel < partition.size(); ++texel) {
        std::array<unsigned, 3> heights{};
        for (unsigned s = 0; s < subsets; ++s) {
            const unsigned rise = slope(2 * s, x_shift) * (texel % 4) + slope(2 * s + 1, y_shift) * (texel / 4);
            heights[s] = (rise + (hash >> (14 - 4 * s))) % 64;
        }
        partition[texel] = std::ranges::max_element(heights) - heights.begin();
    }
    return partition;
}

std::array<std::uint8_t, 256> astc_endpoint_values(EndpointRange range) {
    const DigitRule* rule = std::ranges::find_if(digit_rules, [&](const DigitRule& other) {
        return other.range.base == range.base && other.range.bits == range.bits;
    });
    std::array<std::uint8_t, 256> values{};
    for (unsigned stored = 0; stored < range.base << range.bits; ++stored) {
        values[stored] = range.base == 1 ? replicate_bits(stored, range.bits, 8) : unquantize_with_digit(*rule, stored);
    }
    return values;
}

std::array<std::uint8_t, 32> astc_weight_values(unsigned bits) {
    std::array<std::uint8_t, 32> values{};
    for (unsigned stored = 0; stored < 1u << bits; ++stored) {
        const unsigned of_63 = replicate_bits(stored, bits, 6);
        values[stored] = of_63 > 32 ? of_63 + 1 : of_63;
    }
    return values;
}

}  // namespace libprobe::bake::basis
