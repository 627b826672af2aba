#include "encode/encode.hpp"

#include <algorithm>
#include <numeric>

#include "encode/brightness_levels.hpp"
#include "encode/fill.hpp"
#include "encode/pattern_fit.hpp"
#include "math/sampler.hpp"

namespace libprobe::bake {
namespace {

/// The books gain little from more, and the time to fit them stays the same for any size of volume.
constexpr std::size_t max_fitted_probes = 16384;
constexpr std::size_t pack_beam_width = 8, probes_per_task = 512;

/// The patterns of the valid probes that are not black, or of a random sample of them.
std::vector<Pattern> patterns_to_fit(const Volume& volume, const BrightnessLevels& levels) {
    std::vector<Pattern> patterns;
    std::size_t seen = 0;
    for (std::size_t i = 0; i < volume.light.floats.size(); ++i) {
        const std::uint32_t level = nearest_level(levels, brightness_of(volume.light.floats[i]));
        if (level == 0 || !volume.layout.valid(i)) continue;
        if (++seen <= max_fitted_probes) {
            patterns.push_back(to_pattern(volume.light.floats[i], levels[level]));
        } else if (const std::size_t slot = mix_seed(0, i) % seen; slot < max_fitted_probes) {
            patterns[slot] = to_pattern(volume.light.floats[i], levels[level]);
        }
    }
    return patterns;
}

QuantizationError measure_quantization(const Volume& floats, const Volume& packed) {
    std::vector<float> errors;
    for (std::size_t i = 0; i < floats.light.floats.size(); ++i) {
        if (floats.layout.valid(i) && brightness_of(floats.light.floats[i]) > 0) {
            errors.push_back(probe_error(packed.light[i], floats.light.floats[i]));
        }
    }
    if (errors.empty()) return {};
    const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
    const auto p95 = errors.begin() + static_cast<std::ptrdiff_t>(errors.size() * 95 / 100);
    std::nth_element(errors.begin(), p95, errors.end());
    return {static_cast<float>(mean), *p95, errors.size()};
}

}  // namespace

EncodedVolume pack_volume(const Volume& floats, Scheduler& scheduler) {
    auto codebooks = std::make_shared<Codebooks>();
    const BrightnessLevels& levels = codebooks->brightness = fit_brightness_levels(floats.light.floats);
    const auto books = fit_pattern_books(patterns_to_fit(floats, levels), scheduler);
    for (std::size_t book = 0; book < books->size(); ++book) codebooks->patterns[book] = round_book((*books)[book]);

    const PatternSearch search(*books);
    const auto pack = [&](std::size_t i) -> std::uint32_t {
        const std::uint32_t level = nearest_level(levels, brightness_of(floats.light.floats[i]));
        if (level == 0) return 0;
        const PatternCode code = search.find(to_pattern(floats.light.floats[i], levels[level]), pack_beam_width);
        return level | std::uint32_t{code[0]} << 8 | std::uint32_t{code[1]} << 16 | std::uint32_t{code[2]} << 24;
    };
    VolumeLight light{map_items(scheduler, "encoding", floats.light.size(), probes_per_task, pack), codebooks};
    auto packed = std::make_shared<const Volume>(Volume{floats.name, floats.layout, std::move(light)});
    return {.volume = packed, .quantization = measure_quantization(floats, *packed)};
}

EncodedVolume encode_volume(std::string name, const ProbeLayout& layout, std::vector<RadianceSh> traced,
                            Encoding encoding, Scheduler& scheduler) {
    fill_untraced(layout, traced).run();
    const auto floats = std::make_shared<const Volume>(Volume{std::move(name), layout, {.floats = std::move(traced)}});
    EncodedVolume result = encoding == Encoding::packed32 ? pack_volume(*floats, scheduler) : EncodedVolume{floats};
    result.moved_probes = layout.leak ? layout.leak->moved.size() : 0;
    for (std::size_t i = 0; i < layout.grid.size(); ++i) {
        result.untraced_probes += layout.sites[i].kind != SiteKind::traced;
        result.unlit_probes += layout.sites[i].kind == SiteKind::unlit;
    }
    return result;
}

}  // namespace libprobe::bake
