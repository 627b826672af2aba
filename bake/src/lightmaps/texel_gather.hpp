#pragma once

#include "lightmaps/filter.hpp"
#include "lightmaps/sample_budget.hpp"
#include "lightmaps/texel_sampler.hpp"

namespace libprobe::bake {

inline constexpr const char* lightmap_stage = "baking lightmaps";

/// The light of all texels. It works in rounds, each of which samples, filters, and asks for more where noise is left.
class TexelGather {
public:
    /// Keeps references to all.
    TexelGather(const SurfaceLight& surfaces, const Space& space, const Atlas& atlas, const Texels& texels,
                const TexelQuality& quality);

    [[nodiscard]] Stage first_round();
    /// Follows that. Before each round it tells `expect_rays` how many are likely still to come.
    [[nodiscard]] Stages finish(std::function<void(double)> expect_rays);

    [[nodiscard]] const Rgb& lux(std::size_t texel) const { return filtered_[texel].lux; }
    /// Empty unless it is directional.
    [[nodiscard]] std::span<const Slopes> slopes() const { return filtered_slopes_; }
    [[nodiscard]] std::uint64_t rays() const { return rays_; }

    /// The RMS error of what is `stored` for the texels, against fresh rays with no filter from a sample of them.
    [[nodiscard]] float audit(const std::function<Color(const Texel&)>& stored, Scheduler& scheduler);

private:
    using Counts = ByPart<std::uint32_t>;

    [[nodiscard]] Stage sampling();
    [[nodiscard]] Bytes sample_patch(std::uint32_t patch) const;
    void accept_patch(std::uint32_t patch, std::span<const std::byte> result);
    [[nodiscard]] Stage filtering();
    [[nodiscard]] bool is_sampled(std::uint32_t texel) const { return wanted_[texel] != Counts{}; }
    [[nodiscard]] SampleNeed need_of(std::uint32_t index) const;
    /// Returns the rays that this round and the later ones are likely to take.
    double plan_round();
    [[nodiscard]] float squared_scale(const Color& lux) const;

    SurfaceLight surfaces_;
    const Atlas& atlas_;
    const Texels& texels_;
    TexelQuality quality_;
    TexelFilter filter_;
    SampleBudget budget_;

    std::uint32_t round_ = 0;
    std::vector<std::uint32_t> busy_;       ///< The patches of this round.
    std::vector<std::vector<Find>> finds_;  ///< For each patch.
    // For each texel.
    std::vector<Counts> wanted_;
    std::vector<ByPart<TexelEstimate>> estimates_;
    std::vector<ByPart<Slopes>> slopes_;
    std::vector<FilteredTexel> filtered_;
    std::vector<Slopes> filtered_slopes_;
    std::uint64_t rays_ = 0;
};

}  // namespace libprobe::bake
