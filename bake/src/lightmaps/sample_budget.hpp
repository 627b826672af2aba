#pragma once

#include <span>

#include "lightmaps/texel_light.hpp"

namespace libprobe::bake {

struct TexelQuality {
    float error = 0;  ///< Of a filtered texel, without the solve's part. 0 gives each `max_samples`, in one round.
    std::uint32_t max_samples = 0;
    float darkest_lux = 0;
    bool is_directional = false;
    std::uint64_t seed = 0;
    float share = 1;  ///< Of the level that the texels are.
};

inline constexpr float least_priority = 0.05f;

/// The samples that a texel has, and those that it would need in all to reach the error.
struct SampleNeed {
    ByPart<float> had{}, needed{};
    float priority = 1;  ///< From least_priority to 1. Where the budget binds, it scales the texel's count.
};

/// Decides how many samples texels get. While they are few, each gets what it needs. Past some count, a texel gets only
/// the geometric mean of that count and its need: samples in proportion to the standard deviation, which leave the
/// least error in all. The count is as high as the level's budget allows.
class SampleBudget {
public:
    SampleBudget(const TexelQuality& quality, std::size_t texels);

    [[nodiscard]] float first_rays() const { return first_rays_; }
    /// Sets the count, so that all come to the budget. `spent` is what the texels that are not among `needs` have had.
    void fit(std::span<const SampleNeed> needs, double spent);
    /// For the next round.
    [[nodiscard]] ByPart<float> more_samples(const SampleNeed& need) const;
    /// For all rounds, as far as is known now.
    [[nodiscard]] float samples_to_come(const SampleNeed& need) const;

private:
    [[nodiscard]] ByPart<float> granted(const SampleNeed& need) const;

    float first_rays_, most_ = 0;
    double total_ = 0;
    float knee_ = 0;
};

}  // namespace libprobe::bake
