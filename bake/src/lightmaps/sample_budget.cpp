#include "lightmaps/sample_budget.hpp"

#include <algorithm>
#include <cmath>

namespace libprobe::bake {
namespace {

/// The counts below are for this error, and grow with a smaller one.
constexpr float usual_texel_error = 0.03f;
/// A small level starts with more, since all of it is soon over, and has the budget of one of `fewest_texels`.
constexpr float usual_first_rays = 24, trifling_rays = 1e6f, most_first_rays = 128, fewest_texels = 2e5f;
/// Shares of `max_samples`: the mean over all texels, and the most for one, which a filter pools with several others.
constexpr float mean_share = 1.0f / 256, most_share = 1.0f / 16;
constexpr float most_over_knee = 4;
/// Of a round, over the samples so far.
constexpr float least_texel_growth = 0.3f, most_texel_growth = 4;

}  // namespace

SampleBudget::SampleBudget(const TexelQuality& quality, std::size_t texels)
    : first_rays_(static_cast<float>(quality.max_samples)) {
    if (quality.error == 0) return;
    const float max_samples = first_rays_, count = static_cast<float>(texels);
    const float finer = usual_texel_error / quality.error, dearer = std::max(1.0f, finer * finer);
    const float trifling = finer * finer * std::min(most_first_rays, quality.share * trifling_rays / (count + 1));
    first_rays_ = std::min(max_samples, std::max({8.0f, usual_first_rays * finer, trifling}));
    most_ = max_samples * std::min(1.0f, most_share * dearer);
    total_ = double{max_samples} * mean_share * dearer * std::max(count, quality.share * fewest_texels);
}

ByPart<float> SampleBudget::granted(const SampleNeed& need) const {
    const float needed = need.needed[from_rays] + need.needed[from_lights];
    const float knee = std::min(most_ / most_over_knee, knee_ * need.priority);
    const float share = needed > knee ? std::min(std::sqrt(knee / needed), most_over_knee * knee / needed) : 1;
    return {share * need.needed[from_rays], share * need.needed[from_lights]};
}

void SampleBudget::fit(std::span<const SampleNeed> needs, double spent) {
    const std::size_t stride = 1 + needs.size() / 65536;
    for (knee_ = most_ / most_over_knee / least_priority; knee_ > first_rays_ / most_over_knee; knee_ *= 0.9f) {
        double sum = 0;
        for (std::size_t i = 0; i < needs.size(); i += stride) {
            for (const TexelPart part : {from_rays, from_lights})
                sum += std::max(needs[i].had[part], granted(needs[i])[part]);
        }
        if (spent + sum * static_cast<double>(stride) <= total_) break;
    }
}

ByPart<float> SampleBudget::more_samples(const SampleNeed& need) const {
    ByPart<float> more = granted(need);
    for (const TexelPart part : {from_rays, from_lights}) {
        const float had = need.had[part];
        // What would be a short round is not worth its guide and its filter.
        more[part] = more[part] > (1 + least_texel_growth / 2) * had
                         ? std::clamp(more[part] - had, least_texel_growth * had, most_texel_growth * had)
                         : 0;
    }
    return more;
}

float SampleBudget::samples_to_come(const SampleNeed& need) const {
    const ByPart<float> all = granted(need);
    return std::max(all[from_rays] - need.had[from_rays], 0.0f) +
           std::max(all[from_lights] - need.had[from_lights], 0.0f);
}

}  // namespace libprobe::bake
