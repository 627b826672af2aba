#include "core/mixing.hpp"

#include <cstring>

#include "core/lightmap_chunks.hpp"
#include "core/rgb9e5.hpp"

namespace libprobe {
namespace {

using RunOfColors = std::array<Rgb, longest_mixed_run>;

void add_cut_up(std::uint32_t first, std::uint32_t end, std::vector<Run>& runs) {
    for (; first < end; first += longest_mixed_run) runs.push_back({first, std::min(longest_mixed_run, end - first)});
}

/// Of the irradiance, for a change of 1 in one coordinate of the normal, over `lightmap_slope_range`.
Rgb decode_slope(std::uint32_t word) {
    const auto channel = [&](int shift) { return static_cast<std::int8_t>(word >> shift) / 127.0f; };
    return {channel(0), channel(8), channel(16)};
}

std::uint32_t encode_slope(const Rgb& slope, const Rgb& lux) {
    const auto channel = [](float part, float whole) {
        const float share = part / whole;
        return std::abs(share) <= 2
                   ? static_cast<std::uint32_t>(std::lround(127 * std::clamp(share, -1.0f, 1.0f))) & 255
                   : 0;
    };
    return channel(slope.r, lux.r) | channel(slope.g, lux.g) << 8 | channel(slope.b, lux.b) << 16;
}

ProbeLight layer_probe(const LightGroups& groups, const Layer& layer, const std::uint32_t* words) {
    if (!layer.has_packed_probes()) {
        std::array<float, Layer::most_item_words> floats{};
        std::memcpy(floats.data(), words, layer.stride * sizeof(float));
        return std::bit_cast<ProbeLight>(floats);
    }
    const Codebooks& codebooks = *groups.codebooks[layer.codebooks];
    return {unpack_probe(words[0], codebooks),
            layer.stride > 1 ? unpack_band2(words[1], codebooks.brightness_of(words[0])) : Band2{}};
}

}  // namespace

std::vector<Run> changed_runs(const Layers& layers, std::span<const Rgb> before, std::span<const Rgb> after,
                              std::size_t count) {
    std::vector<Run> parts, runs;
    for (const Layer& layer : layers) {
        if (before[layer.source] != after[layer.source])
            parts.insert(parts.end(), layer.runs.begin(), layer.runs.end());
    }
    std::sort(parts.begin(), parts.end(), [](const Run& a, const Run& b) { return a.first < b.first; });
    for (std::size_t i = 0; i < parts.size();) {
        const std::uint32_t first = parts[i].first;
        std::uint32_t end = first;
        for (; i < parts.size() && parts[i].first <= end; ++i) end = std::max(end, parts[i].end());
        add_cut_up(first, static_cast<std::uint32_t>(std::min<std::size_t>(end, count)), runs);
    }
    return runs;
}

std::vector<Run> all_runs(std::size_t count) {
    std::vector<Run> runs;
    add_cut_up(0, static_cast<std::uint32_t>(count), runs);
    return runs;
}

void mix_probes(const LightGroups& groups, const Layers& layers, std::span<const Rgb> weights, const Run& run,
                std::span<ProbeLight> light) noexcept {
    std::fill_n(light.begin(), run.count, ProbeLight{});
    for (const Layer& layer : layers) {
        const Rgb weight = weights[layer.source] * layer.scale;
        if (weight == Rgb{}) continue;
        const bool has_band2 = layer.stride == Layer::probe_stride(layer.has_packed_probes(), true);
        layer.for_each(run, [&](std::uint32_t probe, const std::uint32_t* words) {
            const ProbeLight own = layer_probe(groups, layer, words);
            ProbeLight& sum = light[probe - run.first];
            has_band2 ? add_scaled(sum, own, weight) : add_scaled(static_cast<RadianceSh&>(sum), own, weight);
        });
    }
}

void blacken(LightmapPage& page) {
    page.format = LightmapFormat::rgb9e5;
    for (std::size_t i = 0; i < page.levels.size(); ++i) page.levels[i].assign(lightmap_level_words(page, i), 0);
    for (auto& slopes : page.slopes) std::fill(slopes.begin(), slopes.end(), 0);
}

float mixed_page_scale(const Layers& layers, std::span<const Rgb> weights, float scale) noexcept {
    constexpr float headroom = 8, most_waste = 1024;
    float brightest = 0;
    for (const Layer& layer : layers) brightest += layer.peak * largest_channel(weights[layer.source]);
    const float top = scale * rgb9e5_max;
    if (brightest == 0 || (brightest <= top && brightest * most_waste >= top)) return scale;
    return std::clamp(std::exp2(std::ceil(std::log2(headroom * brightest / rgb9e5_max))), 0x1p-100f, 0x1p100f);
}

void mix_texels(const Layers& layers, std::span<const Rgb> weights, const Run& run, std::size_t level, float scale,
                LightmapPage& page) noexcept {
    const std::size_t axes = page.slopes.empty() ? 0 : 3, texels = page.levels[level].size();
    RunOfColors sums{};
    std::array<RunOfColors, 3> slopes{};
    for (const Layer& layer : layers) {
        const Rgb weight = weights[layer.source] * layer.scale * (1 / scale);
        if (weight == Rgb{}) continue;
        layer.for_each(run, [&](std::uint32_t texel, const std::uint32_t* words) {
            const std::uint32_t i = texel - run.first;
            const Rgb lux = decode_rgb9e5(*words) * weight;
            sums[i] = sums[i] + lux;
            for (std::uint32_t axis = 0; axis + 1 < layer.stride; ++axis)
                slopes[axis][i] = slopes[axis][i] + decode_slope(words[1 + axis]) * lux;
        });
    }
    for (std::uint32_t i = 0; i < run.count; ++i) {
        page.levels[level][run.first + i] = encode_rgb9e5(sums[i]);
        for (std::size_t axis = 0; axis < axes; ++axis)
            page.slopes[level][axis * texels + run.first + i] = encode_slope(slopes[axis][i], sums[i]);
    }
}

}  // namespace libprobe
