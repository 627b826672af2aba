#include "guiding/patch_guide.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {

PatchGuide::PatchGuide(const BrightPatches& patches, const Vector3& probe) : patches_(patches) {
    states_.reserve(patches.all().size());
    for (const Patch& patch : patches.all()) {
        states_.push_back({patch.area / (patch.area + 4 * pi * (patch.box.center() - probe).squaredNorm())});
    }
}

void PatchGuide::adapt(float deviation, float rays_per_path) {
    // Before any ray has tried, one in ten is taken to reach its patch.
    constexpr double prior_rays = 8, prior_success = 0.1;
    // Costs in rays. A hit starts a short path of its own.
    constexpr double offer_cost = 0.4, hit_cost = 3, trial_cost = 160;
    // Below this gain, aiming measures slower than leaving a patch to the stratified bounce rays.
    constexpr float least_gain = 16;
    // The square root of how many extra rays cost as much as a path.
    constexpr double thrift = 2;

    aimed_at_.clear();
    cdf_.clear();
    for (std::uint32_t i = 0; i < states_.size(); ++i) {
        State& state = states_[i];
        const double radiance = patches_.all()[i].radiance;
        const double rms = std::sqrt((state.squared_radiance + prior_rays * prior_success * radiance * radiance) /
                                     (state.rays + prior_rays));
        const auto gain = static_cast<float>(std::min(thrift * rms / deviation - 1, 1e6));

        // In plain view, would it be even 2% of the variance?
        const bool is_promising = radiance * std::sqrt(state.view_share) > 0.15 * deviation;
        // Does it remove more variance than the same rays would as whole paths? By a wide margin, since
        // stratification would have cancelled some of that variance for nothing.
        const double cost = offer_cost * state.offers + state.rays + hit_cost * state.hits;
        const bool pays = 4 * (cost - trial_cost) / rays_per_path * deviation * deviation < state.saved_variance;
        state.gain = is_promising && pays && gain > least_gain ? gain : 0;
        if (state.gain == 0) continue;
        aimed_at_.push_back(i);
        cdf_.push_back(gain * state.view_share);
    }
    // Most offers lie behind the surface or the patch, so there are several for each ray that is wanted.
    constexpr float offers_per_ray = 4;
    offers_per_importance_ = offers_per_ray * static_cast<float>(accumulate_cdf(cdf_));
    for (std::size_t i = 0; i < cdf_.size(); ++i)
        states_[aimed_at_[i]].probability = cdf_[i] - (i > 0 ? cdf_[i - 1] : 0);
}

PatchGuide::Offer PatchGuide::offer(const Vector3& origin, const Vector2& choice, const Vector2& u) {
    const auto [index, remainder] = invert_cdf(cdf_, choice.x());
    const std::uint32_t patch = aimed_at_[index];
    ++states_[patch].offers;
    // The well-stratified pair goes to the two long sides.
    const Bounds& box = patches_.all()[patch].box;
    int thinnest = 0;
    box.sizes().minCoeff(&thinnest);
    Vector3 share;
    share[thinnest] = choice.y(), share[(thinnest + 1) % 3] = u.x(), share[(thinnest + 2) % 3] = u.y();
    return {patch, (box.min() - origin + share.cwiseProduct(box.sizes())).normalized(), remainder};
}

PatchGuide::Rate PatchGuide::rate(std::uint32_t patch, const Vector3& origin, const Vector3& direction,
                                  float importance, float chance) const {
    const State& state = states_[patch];
    const Patch& shape = patches_.all()[patch];
    if (state.gain == 0 || !shape.faces(direction)) return {};
    const float offered = offers(importance) * state.probability * shape.density(origin, direction);
    return {offered, std::min(offered, state.gain * importance * chance)};
}

void PatchGuide::record(std::uint32_t patch, float radiance, float importance, float rate_ratio) {
    State& state = states_[patch];
    ++state.rays;
    state.hits += radiance > 0 ? 1 : 0;
    state.squared_radiance += double{radiance} * radiance;
    // Left to chance, this light comes at 1 / ratio of the rate, whole. With both kinds of ray its second moment is
    // 1 / (1 + ratio) of that. The difference is x^2 / ratio * ratio / (1 + ratio).
    state.saved_variance += std::pow(double{radiance} * importance, 2) / (1 + rate_ratio);
}

}  // namespace libprobe::bake
