#include "textures.hpp"

#include <algorithm>
#include <cmath>

namespace libprobe::example {
namespace {

/// In [-1, 1), and unrelated from one pair of integers to the next.
float lattice_value(std::uint32_t x, std::uint32_t y) {
    std::uint32_t hash = (x + 1) * 0x9e3779b1 ^ (y + 1) * 0x85ebca6b;
    hash = (hash ^ hash >> 15) * 0xc2b2ae35;
    hash = (hash ^ hash >> 13) * 0x27d4eb2f;
    return static_cast<float>(hash >> 8) * 0x1p-23f - 1;
}

/// Smooth noise with `columns` by `rows` features in the unit square, which it tiles.
float noise(float u, float v, std::uint32_t columns, std::uint32_t rows) {
    const auto x = static_cast<std::uint32_t>(u * columns), y = static_cast<std::uint32_t>(v * rows);
    const auto ease = [](float t) { return t * t * (3 - 2 * t); };
    const auto row = [&](std::uint32_t j) {
        return std::lerp(lattice_value(x % columns, j % rows), lattice_value((x + 1) % columns, j % rows),
                         ease(u * columns - x));
    };
    return std::lerp(row(y), row(y + 1), ease(v * rows - y));
}

/// 1 on the whole numbers, and 0 further than `width` from them.
float joint(float t, float width) {
    return std::max(0.0f, 1 - std::abs(t - std::round(t)) / width);
}

/// `shade(u, v)` is sRGB-encoded grey.
template <class Shade>
bake::Image paint(std::uint32_t size, const Shade& shade) {
    bake::Image image{size, size};
    for (std::uint32_t y = 0; y < size; ++y) {
        for (std::uint32_t x = 0; x < size; ++x) {
            const float value = std::clamp(shade((x + 0.5f) / size, (y + 0.5f) / size), 0.0f, 1.0f);
            const auto grey = static_cast<std::uint8_t>(std::lround(255 * value));
            image.texels.push_back({grey, grey, grey, 255});
        }
    }
    return image;
}

}  // namespace

bake::Image stucco_texture() {
    return paint(256, [](float u, float v) {
        return 0.96f + 0.008f * noise(u, v, 5, 5) + 0.01f * noise(u, v, 23, 19) + 0.022f * noise(u, v, 110, 110);
    });
}

bake::Image paving_texture() {
    return paint(512, [](float u, float v) {
        const auto row = static_cast<std::uint32_t>(4 * v);
        const float along = 4 * u + (row % 2 ? 0.5f : 0);
        const float slab = lattice_value(static_cast<std::uint32_t>(along) % 4, row);
        const float stone = 0.94f + 0.03f * slab + 0.016f * noise(u, v, 12, 60) + 0.014f * noise(u, v, 150, 200);
        return stone * (1 - 0.35f * std::max(joint(along, 0.014f), joint(4 * v, 0.014f)));
    });
}

bake::Image plank_texture() {
    return paint(256, [](float u, float v) {
        const float plank = lattice_value(7, static_cast<std::uint32_t>(8 * v));
        const float wood = 0.88f + 0.05f * plank + 0.04f * noise(u, v, 4, 100) + 0.03f * noise(u, v, 9, 41);
        return wood * (1 - 0.4f * joint(8 * v, 0.04f));
    });
}

}  // namespace libprobe::example
