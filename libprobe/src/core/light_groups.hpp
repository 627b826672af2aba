#pragma once

// Light adds. So a bake with light groups keeps the light of each source apart, wherever it reaches, and a game sums
// them with weights. A source is a group, or the light that is always on, whose number comes after theirs.

#include <algorithm>
#include <optional>
#include <string>

#include "core/reflection_probe.hpp"
#include "core/sun_masks.hpp"
#include "core/volume.hpp"

namespace libprobe {

constexpr void add_scaled(RadianceSh& sum, const RadianceSh& term, const Rgb& weight) {
    for (int i = 0; i < 4; ++i) sum.c[i] = sum.c[i] + term.c[i] * weight;
}

/// Items that follow one another: probes, or texels.
struct Run {
    std::uint32_t first = 0, count = 0;

    [[nodiscard]] std::uint32_t end() const noexcept { return first + count; }
};

/// The light of one source on some of the probes of a grid or a region, or on some texels of one level of a page.
struct Layer {
    static constexpr std::uint32_t float_probe_words = 12, float_band2_words = 5, directional_texel_words = 4;
    static constexpr std::uint32_t most_item_words = float_probe_words + float_band2_words;

    [[nodiscard]] static constexpr std::uint32_t probe_stride(bool is_packed, bool has_band2) {
        return is_packed ? 1 + std::uint32_t{has_band2} : has_band2 ? most_item_words : float_probe_words;
    }

    struct Stretch : Run {
        std::uint32_t before = 0;  ///< Items of the layer.
    };

    std::uint32_t source = 0;
    /// Words in an item. A probe is packed, or floats, and may be followed by its band 2. A texel is RGB9E5, and may be
    /// followed by its three slopes.
    std::uint32_t stride = 1;
    std::uint32_t codebooks = 0;  ///< For packed probes: an index into LightGroups::codebooks.
    Rgb scale{1, 1, 1};           ///< Multiplies what an item holds.
    float peak = 0;               ///< For texels: their largest channel, in lux.
    std::vector<Stretch> runs;    ///< In order, and apart.
    std::vector<std::uint32_t> words;

    /// `item` comes after all others.
    void append(std::uint32_t item, std::span<const std::uint32_t> item_words);

    [[nodiscard]] bool has_packed_probes() const noexcept { return stride < float_probe_words; }

    /// In a file, with its header.
    [[nodiscard]] std::size_t stored_bytes() const noexcept { return 32 + 8 * runs.size() + 4 * words.size(); }

    /// Calls `visit(item, words)` for those that it has of `wanted`.
    template <class Visit>
    void for_each(const Run& wanted, const Visit& visit) const {
        auto run =
            std::partition_point(runs.begin(), runs.end(), [&](const Run& r) { return r.end() <= wanted.first; });
        for (; run != runs.end() && run->first < wanted.end(); ++run) {
            const std::uint32_t end = std::min(run->end(), wanted.end());
            for (std::uint32_t item = std::max(run->first, wanted.first); item < end; ++item)
                visit(item, &words[std::size_t{run->before + item - run->first} * stride]);
        }
    }
};

using Layers = std::vector<Layer>;

/// The light of one source in a reflection probe.
struct CubemapLayer {
    std::uint32_t source = 0;
    float peak = 0;  ///< Its largest channel, in cd/m^2.
    /// Only its resolution, scale, texels and blocks are set. One that is faint has the faint_resolution().
    ReflectionProbe cubemap;
};

constexpr std::uint32_t faint_resolution(std::uint32_t resolution) {
    return std::min(resolution, 64U);
}

/// The layers of probes are in their VolumeLight, so that they stream with it.
struct LightGroups {
    static constexpr std::uint32_t max_groups = 1024;

    std::vector<std::string> names;
    std::vector<Rgb> weights;  ///< Of each source, in the default mix.
    std::optional<SunPath> sun_path;
    std::vector<std::shared_ptr<const Codebooks>> codebooks;
    std::vector<std::vector<CubemapLayer>> cubemaps;  ///< For each reflection probe.
    std::vector<std::vector<Layers>> pages;           ///< For each level of each page.
    /// For each page, none or those of each level. The last pages may be left out.
    std::vector<std::vector<SunMasks>> page_sun_masks;

    /// Null if that level of the page has none.
    [[nodiscard]] const SunMasks* sun_masks(std::size_t page, std::size_t level) const noexcept {
        return page < page_sun_masks.size() && level < page_sun_masks[page].size() ? &page_sun_masks[page][level]
                                                                                   : nullptr;
    }
};

}  // namespace libprobe
