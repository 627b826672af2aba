#include "lightmaps/sample_budget.hpp"

namespace libprobe::bake {
namespace {

/// The counts below are for this error, and grow with a smaller one.
constexpr float usual_texel_error = 0.03f;
/// The first round has to tell the variance, and the knee is about what the darker half of a room needs.
constexpr float usual_first_rays = 16, usual_knee = 768;
/// A small level starts and ends with more, since all of it is soon over, and has the budget of one of `fewest_texels`.
constexpr float trifling_rays = 1e6f, most_first_rays = 128, fewest_texels = 2e5f;
/// Shares of `max_samples`: the mean rays of all texels, and the most samples for one, which the filters pool with
/// others.
constexpr float mean_share = 1.0f / 256, most_share = 1.0f / 16;
/// However rough the bake. With fewer, even the filters leave blotches.
constexpr float fewest_mean_rays = 32, fewest_first_rays = 8;

}  // namespace

SampleBudget::SampleBudget(const TexelQuality& quality, std::size_t texels, std::uint32_t sources)
    : first_rays_(static_cast<float>(quality.texel.max_samples)) {
    if (quality.texel.error == 0) return;
    const float max_samples = first_rays_,
                count = static_cast<float>(static_cast<double>(texels) + quality.kept_texels);
    const float finer = usual_texel_error / quality.texel.error, dearer = std::pow(finer, finer > 1 ? 2 : 4.0f / 3);
    const float trifling = finer * finer * std::min(most_first_rays, quality.share * trifling_rays / (count + 1));
    first_rays_ = std::min(max_samples, std::max({fewest_first_rays, usual_first_rays * finer, trifling}));
    most_ = max_samples * std::min(1.0f, most_share * std::max(1.0f, dearer));
    // Sources share the rays of the gather, and each adds only shadow rays.
    const float sharing = std::cbrt(static_cast<float>(sources));
    highest_knee_ = std::max(usual_knee, 16 * quality.share * trifling_rays / (count + 1)) * dearer * sharing;
    const double mean_rays = double{std::max(fewest_mean_rays, max_samples * mean_share * dearer)} * sharing;
    total_ = std::max(mean_rays * std::max(count, quality.share * fewest_texels) - quality.kept_rays,
                      mean_rays * static_cast<double>(texels));
}

ByPart<float> SampleBudget::granted(const SampleNeed& need) const {
    const float needed = need.needed[from_rays] + need.needed[from_lights];
    if (!(needed > 0)) return {};
    const float knee = knee_ * need.priority / need.rays_per_sample;
    // An estimate of many times the knee is mostly that of one stray ray.
    constexpr float most_over_knee = 8;
    const float share =
        std::min({static_cast<float>(at_one_price(needed, knee)), most_over_knee * knee, most_}) / needed;
    return {share * need.needed[from_rays], share * need.needed[from_lights]};
}

void SampleBudget::fit(std::span<const std::vector<SampleNeed>> needs, double spent) {
    // A sample of the texels tells the sum well enough. Its step is prime to the size of a patch.
    const std::size_t stride = needs.size() < 64 ? 1 : needs.size() < 1024 ? 7 : 61;
    std::vector<SampleNeed> some;
    for (std::size_t passed = 0; const std::vector<SampleNeed>& patch : needs) {
        for (const SampleNeed& need : patch) {
            if (passed++ % stride == 0 && need.needed != ByPart<float>{}) some.push_back(need);
        }
    }
    for (knee_ = highest_knee_; knee_ > 1; knee_ *= 0.85f) {
        double sum = 0;
        for (const SampleNeed& need : some) sum += rays_to_come(need);
        if (spent + sum * static_cast<double>(stride) <= total_) break;
    }
}

ByPart<float> SampleBudget::more_samples(const SampleNeed& need) const {
    ByPart<float> more = granted(need);
    for (const Part part : {from_rays, from_lights}) {
        // What would be a short round is not worth its guide and its filter.
        constexpr float least_gain = 1.25f, fewest = 4;
        const bool is_worth = more[part] > least_gain * need.had[part];
        // A power of two, so that texels side by side have the same strata.
        const float count = std::max(fewest, static_cast<float>(next_round(need.had[part], more[part])));
        more[part] = is_worth ? std::exp2(std::round(std::log2(count))) : 0;
    }
    return more;
}

float SampleBudget::rays_to_come(const SampleNeed& need) const {
    const ByPart<float> all = granted(need);
    return need.rays_per_sample * (std::max(all[from_rays] - need.had[from_rays], 0.0f) +
                                   std::max(all[from_lights] - need.had[from_lights], 0.0f));
}

}  // namespace libprobe::bake
