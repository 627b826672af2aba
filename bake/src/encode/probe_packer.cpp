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
constexpr std::size_t pack_beam_width = 8, probes_packed_per_task = 512;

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

struct Rounding {
    Pattern wanted = Pattern::Zero(), error = Pattern::Zero();
};

/// The mean error of those neighbours whose light is like `own`. `earlier` starts with probe `first`.
Pattern error_owed(const Pattern& own, const ProbesBefore& before, std::size_t first,
                   std::span<const Rounding> earlier) {
    // Beyond a wall the light is unlike. What is kept is less than all, or light that no code comes near would pile up.
    constexpr float most_unlike = 0.3f, kept = 0.8f;
    Pattern sum = Pattern::Zero();
    float count = 0;
    for (const std::uint32_t index : before) {
        if (index < first || index - first >= earlier.size()) continue;
        if (const Rounding& other = earlier[index - first]; (other.wanted - own).norm() < most_unlike * own.norm())
            sum += other.error, ++count;
    }
    return sum * (kept / std::max(count, 1.0f));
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

ProbePacker::ProbePacker(const Fitted& fitted)
    : dim_(fitted.dim),
      codebooks_(std::make_shared<Codebooks>(fitted.codebooks)),
      books_(std::make_unique<PatternBooks>()) {
    for (std::size_t book = 0; book < books_->size(); ++book)
        (*books_)[book] = PatternBook::Map(fitted.books[book].data());
}

ProbePacker::Fitted ProbePacker::fitted() const {
    Fitted fitted{dim_, *codebooks_, {}};
    for (std::size_t book = 0; book < books_->size(); ++book)
        PatternBook::Map(fitted.books[book].data()) = (*books_)[book];
    return fitted;
}

QuantizationError ProbePacker::pack(const VolumeLight& floats, const IsValid& is_valid, VolumeLight& packed,
                                    Scheduler& scheduler, std::span<const ProbesBefore> before,
                                    std::span<const std::optional<std::uint32_t>> known) const {
    const std::span<const RadianceSh> probes = floats.floats;
    const BrightnessLevels& levels = codebooks_->brightness;
    const PatternSearch search(*books_);
    std::vector<std::vector<std::uint32_t>> parts;
    scheduler.run(list_stage(
        "encoding", parts, (probes.size() + probes_packed_per_task - 1) / probes_packed_per_task,
        [&](std::size_t task) {
            const std::size_t first = task * probes_packed_per_task;
            std::vector<std::uint32_t> part(std::min(probes_packed_per_task, probes.size() - first));
            std::vector<Rounding> roundings(part.size());
            for (std::size_t i = 0; i < part.size(); ++i) {
                if (const auto word = known.empty() ? std::nullopt : known[first + i]) {
                    part[i] = *word;
                    continue;
                }
                const std::uint32_t level = nearest_level(levels, brightness_of(probes[first + i]));
                if (level == 0) continue;
                const Pattern own = to_pattern(probes[first + i], levels[level]);
                const Pattern target =
                    before.empty()
                        ? own
                        : Pattern(own + error_owed(own, before[first + i], first, std::span(roundings).first(i)));
                const PatternCode code = search.find(target, pack_beam_width);
                roundings[i] = {own, target - decode_pattern(*books_, code)};
                part[i] =
                    level | std::uint32_t{code[0]} << 8 | std::uint32_t{code[1]} << 16 | std::uint32_t{code[2]} << 24;
            }
            return part;
        }));
    packed.codebooks = codebooks_;
    for (const std::vector<std::uint32_t>& part : parts)
        packed.words.insert(packed.words.end(), part.begin(), part.end());
    const std::size_t first = packed.words.size() - probes.size();
    packed.has_band2 = floats.has_band2;
    for (std::size_t i = 0; i < floats.band2_floats.size(); ++i)
        packed.band2_words.push_back(
            pack_band2(floats.band2_floats[i], codebooks_->brightness_of(packed.words[first + i])));
    return error_of(probes, is_valid, packed, first);
}

QuantizationError ProbePacker::error_of(std::span<const RadianceSh> probes, const IsValid& is_counted,
                                        const VolumeLight& packed, std::size_t first) const {
    std::vector<float> errors;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if (is_counted(i) && brightness_of(probes[i]) > 0)
            errors.push_back(probe_error(packed[first + i], probes[i]) *
                             std::min(1.0f, brightness_of(probes[i]) / dim_));
    }
    return summarize_errors(std::move(errors));
}

}  // namespace libprobe::bake
