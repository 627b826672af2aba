#pragma once

#include <span>

#include "gather/quality.hpp"
#include "lightmaps/texel_light.hpp"

namespace libprobe::bake {

struct TexelQuality {
    /// Its error is that of a filtered texel, without the cache's part. 0 gives each `max_samples`, in one round.
    Quality texel;
    bool is_directional = false;
    std::uint64_t seed = 0;
    float share = 1;  ///< Of the level that the texels are.
    /// Those of that share that a rebake keeps, and the rays that they took. They count against the budget.
    double kept_texels = 0, kept_rays = 0;
};

/// The samples that a texel has, and those that it would need in all to reach the error.
struct SampleNeed {
    ByPart<float> had{}, needed{};
    float priority = 1;         ///< Up to 1. It scales the knee.
    float rays_per_sample = 1;  ///< Where the cache has no cells, as in a crack, rays go on as long paths.
};

/// Decides how many samples texels get: what they need up to a knee, and then less by at_one_price(). The knee is that
/// of plain light, or lower if the level's rays would pass their budget.
class SampleBudget {
public:
    SampleBudget(const TexelQuality& quality, std::size_t texels, std::uint32_t sources);

    [[nodiscard]] float first_rays() const { return first_rays_; }
    /// Sets the knee. `needs` are by patch, and `spent` is the rays that all texels have had.
    void fit(std::span<const std::vector<SampleNeed>> needs, double spent);
    /// For the next round.
    [[nodiscard]] ByPart<float> more_samples(const SampleNeed& need) const;
    /// For all rounds, as far as is known now.
    [[nodiscard]] float rays_to_come(const SampleNeed& need) const;

private:
    [[nodiscard]] ByPart<float> granted(const SampleNeed& need) const;

    float first_rays_, most_ = 0, highest_knee_ = 0;
    double total_ = 0;
    float knee_ = 0;  ///< In rays.
};

}  // namespace libprobe::bake
