#include "lightmaps/wide_filter.hpp"

#include "cache/cell_map.hpp"
#include "gather/shrinkage.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint32_t no_texel = UINT32_MAX;
/// Texels: about as far apart as two kernels of the TexelFilter must be to share no noise.
constexpr std::array<std::array<int, 2>, 4> pair_steps{{{5, 0}, {0, 5}, {4, 4}, {4, -4}}};
/// Partners face alike, and are about as near to a wall, which keeps contact shadows.
constexpr float least_partner_cosine = 0.98f, most_openness_change = 0.3f;

}  // namespace

WideFilter::WideFilter(const Geometry& geometry, const Atlas& atlas, const Texels& texels)
    : geometry_(geometry), atlas_(atlas), texels_(texels) {
    for (const auto& [width, height] : atlas.pages) pages_.emplace_back(std::size_t{width} * height, no_texel);
    for (std::uint32_t i = 0; i < texels.all.size(); ++i) {
        const Texel& texel = texels.all[i];
        const std::uint32_t page = atlas.charts[texel.chart].page;
        if (texel.is_hidden == 0) pages_[page][std::size_t{texel.y} * atlas.pages[page][0] + texel.x] = i;
    }
}

std::optional<std::uint32_t> WideFilter::partner(const Texel& texel, int dx, int dy) const {
    const std::uint32_t page = atlas_.charts[texel.chart].page;
    const auto [width, height] = atlas_.pages[page];
    const auto x = static_cast<std::uint32_t>(texel.x + dx), y = static_cast<std::uint32_t>(texel.y + dy);
    const std::uint32_t index = x < width && y < height ? pages_[page][std::size_t{y} * width + x] : no_texel;
    if (index == no_texel) return std::nullopt;
    const Texel& other = texels_.all[index];
    const bool is_alike = other.chart == texel.chart && dot(other.normal, texel.normal) > least_partner_cosine &&
                          std::abs(other.openness - texel.openness) < most_openness_change;
    return is_alike ? std::optional(index) : std::nullopt;
}

WideFilter::Partners WideFilter::partners(const Texel& texel) const {
    const auto sees = [&](std::uint32_t index) {
        const Texel& other = texels_.all[index];
        return length(other.perch - texel.perch) < std::min(texel.clearance, other.clearance) ||
               sees_anchor(geometry_, to_eigen(texel.perch), other.perch);
    };
    Partners found;
    for (const auto& [dx, dy] : pair_steps) {
        const auto before = texel.is_hidden == 0 ? partner(texel, -dx, -dy) : std::nullopt;
        const auto after = before ? partner(texel, dx, dy) : std::nullopt;
        if (!before || !after || !sees(*before) || !sees(*after)) continue;
        found.texels[found.count++] = *before;
        found.texels[found.count++] = *after;
    }
    return found;
}

void WideFilter::shrink_group(const Input& input, std::span<const Partners> partners, std::uint32_t source, Part part,
                              std::span<FilteredTexel> group) const {
    std::vector<Residual> residuals;
    std::vector<std::pair<std::size_t, Rgb>> predictions;
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (partners[i].count == 0 || !(group[i].estimates[source][part].variance > 0)) continue;
        BySource<Color> lux;
        for (const std::uint32_t own : {source, input.scale.day_sky.value_or(source)})
            lux[own] = to_eigen(group[i].estimates[own][from_rays].lux + group[i].estimates[own][from_lights].lux);
        const double scale = input.scale.squared(lux, source);
        if (!(scale > 0)) continue;
        const float weight = 1 / static_cast<float>(partners[i].count);
        TexelEstimate predicted;
        for (const std::uint32_t other : partners[i].all()) {
            const auto [other_lux, variance] = input.lights.estimates(other, source)[part].unpacked();
            predicted = {predicted.lux + other_lux * weight, predicted.variance + variance * weight * weight};
        }
        const TexelEstimate& own = group[i].estimates[source][part];
        const auto relative = [&](double squares) { return static_cast<float>(std::min(1e6, squares / scale)); };
        residuals.push_back({relative((to_eigen(predicted.lux) - to_eigen(own.lux)).cast<double>().square().sum()),
                             relative(own.variance), std::min(1.0f, relative(predicted.variance))});
        predictions.emplace_back(i, predicted.lux);
    }
    std::vector<float> shares(residuals.size());
    shrink(residuals, shares);
    for (std::size_t k = 0; k < shares.size(); ++k) {
        const auto& [i, predicted] = predictions[k];
        const float kept = 1 - shares[k], each = shares[k] / static_cast<float>(partners[i].count);
        TexelEstimate& own = group[i].estimates[source][part];
        own = {own.lux * kept + predicted * shares[k], own.variance * kept};
        for (int axis = 0; axis < 3 && !input.lights.slopes.empty(); ++axis) {
            Rgb& slope = group[i].slopes[source][part][axis];
            slope = slope * kept;
            for (const std::uint32_t other : partners[i].all())
                slope = slope + input.lights.slopes(other, source)[part][axis] * each;
        }
    }
}

void WideFilter::filter(const Input& input, std::size_t patch,
                        const std::function<void(std::uint32_t, const FilteredTexel&)>& deliver) const {
    // Two groups hold about five of the first filter's kernels: few enough to follow the light, and enough to judge it.
    constexpr std::uint32_t size = 2 * Texels::group_size;
    std::vector<FilteredTexel> group;
    std::vector<Partners> found;
    const auto [patch_first, patch_end] = texels_.patches[patch];
    for (std::uint32_t first = patch_first; first < patch_end; first += size) {
        group.resize(std::min(size, patch_end - first));
        found.resize(group.size());
        for (std::uint32_t i = 0; i < group.size(); ++i) {
            found[i] = partners(texels_.all[first + i]);
            group[i].support = input.supports[first + i];
            // Its partners' rays have looked for small bright things too, unless they found some that it did not.
            const auto lux = [&](std::uint32_t texel) {
                float sum = 0;
                for (std::uint32_t source = 0; source < input.scale.sources; ++source)
                    sum += mean(to_eigen(input.lights.estimates(texel, source)[from_rays].unpacked().lux));
                return sum;
            };
            for (const float own = lux(first + i); const std::uint32_t other : found[i].all()) {
                if (lux(other) <= 2 * own)
                    group[i].support.pooled_samples[from_rays] += input.supports[other].pooled_samples[from_rays];
            }
            for (std::uint32_t source = 0; source < input.scale.sources; ++source) {
                for (const Part part : {from_rays, from_lights})
                    group[i].estimates[source][part] = input.lights.estimates(first + i, source)[part].unpacked();
                if (!input.lights.slopes.empty()) group[i].slopes[source] = input.lights.slopes(first + i, source);
            }
        }
        for (std::uint32_t source = 0; source < input.scale.sources; ++source) {
            for (const Part part : {from_rays, from_lights}) shrink_group(input, found, source, part, group);
        }
        for (std::uint32_t i = 0; i < group.size(); ++i) deliver(first + i, group[i]);
    }
}

}  // namespace libprobe::bake
