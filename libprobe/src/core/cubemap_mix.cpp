#include "core/cubemap_mix.hpp"

#include "core/rgb9e5.hpp"

namespace libprobe {
namespace {

/// encode_rgb9e5() with no branch and no division. It rounds the largest channel first, which tells the exponent.
std::uint32_t encode_sum(float red, float green, float blue) {
    // The bits of floats that are not negative compare as integers do, and those of NaN are above all.
    const auto bits = [](float value) {
        return std::min(std::max(std::bit_cast<std::int32_t>(value), 0), std::bit_cast<std::int32_t>(rgb9e5_max));
    };
    const std::int32_t r = bits(red), g = bits(green), b = bits(blue);
    const std::int32_t largest = std::max(std::max(r, g), std::max(b, std::bit_cast<std::int32_t>(0x1p-16f)));
    const std::int32_t exponent = ((largest + (1 << 14)) >> 23) + 16 - 127;
    const auto over_step = std::bit_cast<float>((127 + 25 - exponent) << 23);
    const auto mantissa = [&](std::int32_t value) {
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::bit_cast<float>(value) * over_step) + 1) >> 1;
    };
    return mantissa(r) | mantissa(g) << 9 | mantissa(b) << 18 | static_cast<std::uint32_t>(exponent) << 27;
}

}  // namespace

CubemapMix::CubemapMix(std::span<const CubemapLayer> layers, std::span<const Rgb> weights, ReflectionProbe& probe)
    : layers_(layers), weights_(weights), probe_(probe) {
    float brightest = 0;
    bool has_faint = false;
    for (const auto& [source, peak, cubemap] : layers) {
        brightest += peak * largest_channel(weights[source]);
        has_faint |= weights[source] != Rgb{} && cubemap.resolution != probe.resolution;
    }
    probe.scale = storage_scale(brightest);
    probe.texels.resize(probe.level_offset(probe.levels()));
    probe.blocks = {};
    if (has_faint) sum_faint_layers(faint_resolution(probe.resolution));
}

CubemapMix::Sums CubemapMix::sum_layers(std::uint32_t resolution, std::size_t first) const noexcept {
    Sums sums{};
    for (const auto& [source, peak, cubemap] : layers_) {
        if (weights_[source] == Rgb{} || cubemap.resolution != resolution) continue;
        const Rgb weight = weights_[source] * (cubemap.scale / probe_.scale);
        const std::uint32_t* words = &cubemap.texels[first];
        for (std::size_t i = 0; i < span; ++i) {
            const float step = rgb9e5_step(words[i] >> 27);
            const auto mantissa = [&](int shift) {
                return static_cast<float>(static_cast<int>(words[i] >> shift & 511));
            };
            sums[0][i] += mantissa(0) * step * weight.r;
            sums[1][i] += mantissa(9) * step * weight.g;
            sums[2][i] += mantissa(18) * step * weight.b;
        }
    }
    return sums;
}

/// They are summed at their own size, so that only one is enlarged.
void CubemapMix::sum_faint_layers(std::uint32_t resolution) {
    const ReflectionProbe small{.resolution = resolution};
    std::vector<Rgb> all(small.level_offset(small.levels()));
    for (std::size_t first = 0; first < all.size(); first += span) {
        const Sums sums = sum_layers(resolution, first);
        for (std::size_t i = 0; i < span; ++i) all[first + i] = {sums[0][i], sums[1][i], sums[2][i]};
    }
    for (int level = 0; level < small.levels(); ++level) {
        const CubeGrid grid = small.grid(level);
        const auto fetch = [&, texels = &all[small.level_offset(level)]](int face, int x, int y) {
            return texels[grid.wrapped_index(face, x, y)];
        };
        std::vector<Rgb>& texels = faint_.emplace_back(FaintLevel{grid.size}).texels;
        texels.reserve(static_cast<std::size_t>(cube_faces) * (grid.size + 2) * (grid.size + 2));
        for (int face = 0; face < cube_faces; ++face) {
            for (int y = -1; y <= grid.size; ++y) {
                for (int x = -1; x <= grid.size; ++x) {
                    const int column = std::clamp(x, 0, grid.size - 1), row = std::clamp(y, 0, grid.size - 1);
                    // Beyond a corner, as in CubeGrid::sample().
                    texels.push_back(column == x || row == y
                                         ? fetch(face, x, y)
                                         : (fetch(face, column, y) + fetch(face, x, row) + fetch(face, column, row)) *
                                               (1.0f / 3));
                }
            }
        }
    }
}

/// ReflectionProbe::radiance() of the faint sum at each texel, a row at a time.
void CubemapMix::add_faint(std::size_t first, Sums& sums) const noexcept {
    int level = 0;
    while (first >= probe_.level_offset(level + 1)) ++level;
    const CubeGrid grid = probe_.grid(level);
    const int last = probe_.levels() - 1, scaled = level * (static_cast<int>(faint_.size()) - 1);
    const float blend = static_cast<float>(scaled % last) / static_cast<float>(last);
    const int width = std::min<int>(grid.size, span);
    for (int step = 0; step < (blend > 0 ? 2 : 1); ++step) {
        const FaintLevel& source = faint_[scaled / last + step];
        const float weight = step == 0 ? 1 - blend : blend;
        // In the texels of the source with its border, the middle of texel x lies at (2 x + 1 + ratio) / (2 ratio).
        const int ratio = grid.size / source.size, shift = std::countr_zero(static_cast<unsigned>(ratio)) + 1;
        const auto place = [&](int x) {
            const int twice = 2 * x + 1 + ratio;
            return std::pair(twice >> shift, static_cast<float>(twice & (2 * ratio - 1)) * (0.5f / ratio));
        };
        for (std::size_t start = 0; start < span; start += width) {
            const CubeTexel texel = grid.texel(first + start - probe_.level_offset(level));
            const auto [row, down] = place(texel.y);
            const Rgb* above = &source.texels[(texel.face * (source.size + 2) + row) * std::size_t(source.size + 2)];
            const Rgb* below = above + source.size + 2;
            const auto column = [&, upper = weight * (1 - down), lower = weight * down](int x) {
                return above[x] * upper + below[x] * lower;
            };
            for (int x = 0; x < width;) {
                auto [left, across] = place(texel.x + x);
                const Rgb from = column(left), slope = column(left + 1) - from;
                for (; across < 1 && x < width; across += 1.0f / ratio, ++x) {
                    sums[0][start + x] += from.r + slope.r * across;
                    sums[1][start + x] += from.g + slope.g * across;
                    sums[2][start + x] += from.b + slope.b * across;
                }
            }
        }
    }
}

void CubemapMix::mix(const Run& run) const noexcept {
    for (std::size_t first = run.first; first < run.end(); first += span) {
        Sums sums = sum_layers(probe_.resolution, first);
        if (!faint_.empty()) add_faint(first, sums);
        std::uint32_t* words = &probe_.texels[first];
        for (std::size_t i = 0; i < span; ++i) words[i] = encode_sum(sums[0][i], sums[1][i], sums[2][i]);
    }
}

}  // namespace libprobe
