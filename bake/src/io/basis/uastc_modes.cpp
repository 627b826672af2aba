#include "io/basis/uastc_modes.hpp"

#include <span>

namespace libprobe::bake::basis {
namespace {

/// "Mode Index", "Configuration", "Endpoint bits" and "Weights".
constexpr UastcLayout uastc_layouts[]{
    {0x01, 4, 15, 3, 1, 1, {3, 6}, 4},  // 0
    {0x35, 6, 15, 3, 1, 1, {1, 8}, 2},  // 1
    {0x1D, 5, 15, 3, 2, 1, {1, 4}, 3},  // 2
    {0x03, 5, 15, 3, 3, 1, {3, 2}, 2},  // 3
    {0x13, 5, 15, 3, 2, 1, {5, 3}, 2},  // 4
    {0x0B, 5, 15, 3, 1, 1, {1, 8}, 3},  // 5
    {0x1B, 5, 15, 3, 1, 2, {5, 5}, 2},  // 6
    {0x07, 5, 15, 3, 2, 1, {5, 3}, 2},  // 7
    {0x17, 5, 0, 0, 1, 1, {1, 8}, 1},   // 8
    {0x0F, 5, 23, 4, 2, 1, {1, 4}, 2},  // 9
    {0x02, 3, 17, 4, 1, 1, {3, 4}, 4},  // 10
    {0x00, 2, 17, 4, 1, 2, {3, 4}, 2},  // 11
    {0x06, 3, 17, 4, 1, 1, {3, 6}, 3},  // 12
    {0x1F, 5, 23, 4, 1, 2, {1, 8}, 1},  // 13
    {0x0D, 5, 23, 4, 1, 1, {1, 8}, 2},  // 14
    {0x05, 7, 23, 2, 1, 1, {1, 8}, 4},  // 15
    {0x15, 6, 23, 2, 2, 1, {1, 8}, 2},  // 16
    {0x25, 6, 23, 2, 1, 2, {1, 8}, 2},  // 17
    {0x09, 4, 15, 3, 1, 1, {1, 5}, 5},  // 18
};

/// "Transcoding to ASTC", "Multi-subset blocks": the seeds from which ASTC makes the same partitions.
std::span<const std::uint16_t> partition_seeds(std::size_t mode) {
    static constexpr std::uint16_t of_two[]{28, 20,  16,  29, 91,  9,   107, 72,  149, 204, 50,  114, 496, 17,  78,
                                            39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524};
    static constexpr std::uint16_t of_three[]{260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254};
    static constexpr std::uint16_t of_mode_7[]{36,  48,  61,  137, 161, 183, 226, 281, 302, 307,
                                               479, 495, 593, 594, 605, 799, 812, 988, 993};
    if (mode == 7) return of_mode_7;
    if (uastc_layouts[mode].subsets == 3) return of_three;
    return of_two;
}

std::vector<UastcMode> make_uastc_modes() {
    std::vector<UastcMode> modes;
    for (const UastcLayout& layout : uastc_layouts) {
        UastcMode mode{layout, {}, astc_endpoint_values(layout.endpoints), astc_weight_values(layout.weight_bits)};
        if (layout.subsets == 1) {
            mode.partitions.emplace_back();
        } else {
            for (const std::uint16_t seed : partition_seeds(modes.size())) {
                mode.partitions.push_back(astc_partition(seed, layout.subsets));
            }
        }
        modes.push_back(std::move(mode));
    }
    return modes;
}

}  // namespace

const UastcMode& read_uastc_mode(BitReader& bits) {
    static const std::vector<UastcMode> modes = make_uastc_modes();
    constexpr unsigned shortest_code = 2, longest_code = 7;
    unsigned code = bits.read(shortest_code);
    for (unsigned length = shortest_code;; code |= bits.read(1) << length++) {
        for (const UastcMode& mode : modes) {
            if (mode.code_bits == length && mode.code == code) return mode;
        }
        require_intact(length < longest_code);
    }
}

}  // namespace libprobe::bake::basis
