#include "io/basis/etc1s_codebooks.hpp"

#include "io/basis/huffman.hpp"

namespace libprobe::bake::basis {
namespace {

/// Khronos Data Format 1.4, "ETC1": a colour of 5 bits a channel, moved along the grey axis by four amounts.
Palette etc1_palette(const std::array<std::uint32_t, 3>& color, std::uint32_t intensity) {
    constexpr std::array small{2, 5, 9, 13, 18, 24, 33, 47}, large{8, 17, 29, 42, 60, 80, 106, 183};
    const std::array modifiers{-large[intensity], -small[intensity], small[intensity], large[intensity]};
    Palette palette;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        for (std::size_t c = 0; c < color.size(); ++c) {
            palette[i][c] = std::clamp(static_cast<int>(color[c] << 3 | color[c] >> 2) + modifiers[i], 0, 255);
        }
        palette[i][3] = 255;
    }
    return palette;
}

}  // namespace

std::vector<Palette> read_endpoint_codebook(ByteView bytes, std::uint16_t count) {
    BitReader bits(bytes);
    const HuffmanCode after_dark(bits), after_middle(bits), after_bright(bits), intensity_steps(bits);
    const bool is_grey = bits.read(1) != 0;

    // Each number is a step from that of the endpoint before, and wraps round.
    std::uint32_t intensity = 0;
    std::array<std::uint32_t, 3> color{16, 16, 16};
    const auto stepped = [&](std::uint32_t channel) {
        const HuffmanCode& steps = channel < 10 ? after_dark : channel < 22 ? after_middle : after_bright;
        return (channel + steps.decode(bits)) % 32;
    };
    std::vector<Palette> palettes(count);
    for (Palette& palette : palettes) {
        intensity = (intensity + intensity_steps.decode(bits)) % 8;
        for (std::size_t c = 0; c < color.size(); ++c) color[c] = is_grey && c > 0 ? color[0] : stepped(color[c]);
        palette = etc1_palette(color, intensity);
    }
    return palettes;
}

std::vector<Selector> read_selector_codebook(ByteView bytes, std::uint16_t count) {
    BitReader bits(bytes);
    require_intact(count > 0 && bits.read(2) == 0);  // Reserved.
    std::vector<Selector> selectors(count);
    if (const bool is_raw = bits.read(1) != 0; is_raw) {
        for (Selector& selector : selectors) selector = bits.read(32);
        return selectors;
    }
    // After the first, each row of texels is written as the bits in which it differs from the selector before.
    const HuffmanCode changes(bits);
    selectors[0] = bits.read(32);
    for (std::size_t i = 1; i < count; ++i) {
        selectors[i] = selectors[i - 1];
        for (unsigned row = 0; row < 4; ++row) selectors[i] ^= (changes.decode(bits) & 0xFF) << 8 * row;
    }
    return selectors;
}

}  // namespace libprobe::bake::basis
