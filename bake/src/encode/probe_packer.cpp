#include "encode/probe_packer.hpp"

#include <map>
#include <numeric>

#include "encode/brightness_levels.hpp"
#include "encode/pattern_fit.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// The books gain little from more, and the time to fit them stays the same for any size of volume.
constexpr std::size_t max_fitted_probes = 16384;
constexpr std::size_t pack_beam_width = 8, probes_per_task = 512;

/// Patterns in one cell look much alike.
using PatternCell = std::array<std::int8_t, Pattern::RowsAtCompileTime>;

PatternCell pattern_cell(const Pattern& pattern) {
    constexpr float colour_steps = 4, direction_steps = 2, most_steps = 100;
    PatternCell cell{};
    for (int i = 0; i < pattern.size(); ++i) {
        const float steps = std::round(pattern[i] * (i < 3 ? colour_steps : direction_steps));
        cell[i] = static_cast<std::int8_t>(std::clamp(steps, -most_steps, most_steps));
    }
    return cell;
}

/// The patterns of the valid probes that are not black. Of too many, a random sample and a few of each kind that it
/// has missed: one red room in a grey city must keep its colour.
std::vector<Pattern> patterns_to_fit(std::span<const RadianceSh> probes, const IsValid& is_valid,
                                     const BrightnessLevels& levels, float dim) {
    const auto for_each_pattern = [&](const auto& visit) {
        for (std::size_t i = 0; i < probes.size(); ++i) {
            const std::uint32_t level = nearest_level(levels, brightness_of(probes[i]));
            if (level == 0 || !is_valid(i)) continue;
            // A dim probe takes part as often as its squared error counts.
            if (dim > 0 && std::pow(brightness_of(probes[i]) / dim, 2.0f) < unit_float(mix_seed(1, i))) continue;
            visit(i, to_pattern(probes[i], levels[level]));
        }
    };
    std::vector<Pattern> patterns;
    std::size_t seen = 0;
    for_each_pattern([&](std::size_t i, const Pattern& pattern) {
        if (++seen <= max_fitted_probes) {
            patterns.push_back(pattern);
        } else if (const std::size_t slot = mix_seed(0, i) % seen; slot < max_fitted_probes) {
            patterns[slot] = pattern;
        }
    });
    if (seen <= max_fitted_probes) return patterns;

    constexpr std::size_t least_per_cell = 2, most_patterns = max_fitted_probes + max_fitted_probes / 4;
    std::map<PatternCell, std::size_t> counts;
    for (const Pattern& pattern : patterns) ++counts[pattern_cell(pattern)];
    for_each_pattern([&](std::size_t, const Pattern& pattern) {
        if (patterns.size() < most_patterns && ++counts[pattern_cell(pattern)] <= least_per_cell)
            patterns.push_back(pattern);
    });
    return patterns;
}

QuantizationError summarize_errors(std::vector<float> errors) {
    if (errors.empty()) return {};
    const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
    const auto p95 = errors.begin() + static_cast<std::ptrdiff_t>(errors.size() * 95 / 100);
    std::nth_element(errors.begin(), p95, errors.end());
    return {static_cast<float>(mean), *p95, errors.size()};
}

}  // namespace

void QuantizationError::add(const QuantizationError& other) {
    if (other.probes == 0) return;
    mean = static_cast<float>((double{mean} * probes + double{other.mean} * other.probes) / (probes + other.probes));
    p95 = std::max(p95, other.p95);
    probes += other.probes;
}

ProbePacker::ProbePacker(std::span<const RadianceSh> probes, const IsValid& is_valid, Scheduler& scheduler,
                         const PackerOptions& options)
    : dim_(options.darkest_lux / (pi * sh_y0)) {
    const auto codebooks = std::make_shared<Codebooks>();
    codebooks->brightness = fit_brightness_levels(probes, dim_, options.spare_stops);
    books_ = fit_pattern_books(patterns_to_fit(probes, is_valid, codebooks->brightness, dim_), scheduler);
    for (std::size_t book = 0; book < books_->size(); ++book) codebooks->patterns[book] = round_book((*books_)[book]);
    codebooks_ = codebooks;
}

QuantizationError ProbePacker::pack(std::span<const RadianceSh> probes, const IsValid& is_valid, VolumeLight& packed,
                                    Scheduler& scheduler) const {
    const BrightnessLevels& levels = codebooks_->brightness;
    const PatternSearch search(*books_);
    const auto words = map_items(scheduler, "encoding", probes.size(), probes_per_task, [&](std::size_t i) {
        const std::uint32_t level = nearest_level(levels, brightness_of(probes[i]));
        if (level == 0) return level;
        const PatternCode code = search.find(to_pattern(probes[i], levels[level]), pack_beam_width);
        return level | std::uint32_t{code[0]} << 8 | std::uint32_t{code[1]} << 16 | std::uint32_t{code[2]} << 24;
    });
    packed.codebooks = codebooks_;
    packed.words.insert(packed.words.end(), words.begin(), words.end());

    std::vector<float> errors;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if (is_valid(i) && brightness_of(probes[i]) > 0)
            errors.push_back(probe_error(unpack_probe(words[i], *codebooks_), probes[i]) *
                             std::min(1.0f, brightness_of(probes[i]) / dim_));
    }
    return summarize_errors(std::move(errors));
}

}  // namespace libprobe::bake
