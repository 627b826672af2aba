#include "core/bc6h.hpp"

#include <algorithm>
#include <bit>

namespace libprobe {
namespace {

int widened_end(int code, int bits) {
    return bits == 16 || code == 0 ? code : code == (1 << bits) - 1 ? 0xffff : ((code << 16) + 0x8000) >> bits;
}

/// Of the bits of a half float that is finite and not negative.
float half_value(int bits) {
    constexpr int first_normal = 1 << 10;
    return bits < first_normal ? static_cast<float>(bits) * 0x1p-24f
                               : std::bit_cast<float>((bits << 13) + ((127 - 15) << 23));
}

}  // namespace

std::array<Rgb, 16> bc6h_palette(const Bc6hEnd& first, const Bc6hEnd& second, int bits) noexcept {
    Bc6hEnd from, to;
    for (std::size_t c = 0; c < 3; ++c) from[c] = widened_end(first[c], bits), to[c] = widened_end(second[c], bits);
    std::array<Rgb, 16> palette;
    for (std::size_t place = 0; place < palette.size(); ++place) {
        const auto channel = [&, weight = bc6h_weights[place]](std::size_t c) {
            return half_value(((from[c] * (64 - weight) + to[c] * weight + 32) >> 6) * 31 >> 6);
        };
        palette[place] = {channel(0), channel(1), channel(2)};
    }
    return palette;
}

std::array<Rgb, 16> decode_bc6h(std::span<const std::uint32_t, 4> words) noexcept {
    std::uint64_t low = words[0] | std::uint64_t{words[1]} << 32, high = words[2] | std::uint64_t{words[3]} << 32;
    const auto take = [&](int bits) {
        const auto value = static_cast<int>(low & ((1U << bits) - 1));
        low = low >> bits | high << (64 - bits), high >>= bits;
        return value;
    };
    const auto number = static_cast<std::uint32_t>(take(5));
    const auto mode =
        std::find_if(bc6h_modes.begin(), bc6h_modes.end(), [&](const Bc6hMode& m) { return m.number == number; });
    std::array<Rgb, 16> texels{};
    if (mode == bc6h_modes.end()) return texels;
    Bc6hEnd first{take(10), take(10), take(10)}, second{};
    for (std::size_t c = 0; c < 3; ++c) {
        second[c] = take(mode->step_bits);
        for (int bit = mode->end_bits - 1; bit >= 10; --bit) first[c] |= take(1) << bit;
        if (mode->step_bits == mode->end_bits) continue;
        const int sign = 1 << (mode->step_bits - 1);
        second[c] = (first[c] + (second[c] ^ sign) - sign) & ((1 << mode->end_bits) - 1);
    }
    const std::array<Rgb, 16> palette = bc6h_palette(first, second, mode->end_bits);
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = palette[take(i == 0 ? 3 : 4)];
    return texels;
}

}  // namespace libprobe
