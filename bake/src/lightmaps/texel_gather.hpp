#pragma once

#include "core/bytes.hpp"
#include "lightmaps/filter.hpp"
#include "lightmaps/sample_budget.hpp"
#include "lightmaps/texel_site.hpp"
#include "lightmaps/wide_filter.hpp"

namespace libprobe::bake {

inline constexpr const char* lightmap_stage = "baking lightmaps";

/// The light of all texels. It works in rounds, each of which gathers, filters, and asks for more where noise is left.
class TexelGather {
public:
    /// Keeps references to `atlas` and `texels`.
    TexelGather(const LitLevel& level, const ErrorScale& scale, const Space& space, const Atlas& atlas,
                const Texels& texels, const TexelQuality& quality);

    [[nodiscard]] Stage first_round() { return sampling(); }
    /// Follows that. Before each round it tells `expect_rays` how many are likely still to come.
    [[nodiscard]] Stages finish(std::function<void(double)> expect_rays);

    // These are for when it has finished.

    [[nodiscard]] Color lux(std::size_t texel, std::uint32_t source) const {
        const auto& [of_rays, of_lights] = estimates_.estimates(texel, source);
        return to_eigen(of_rays.lux + of_lights.lux);
    }
    /// Of that, by the rays and the filters, summed over the channels.
    [[nodiscard]] float variance(std::size_t texel, std::uint32_t source) const {
        const auto& [of_rays, of_lights] = estimates_.estimates(texel, source);
        return of_rays.variance + of_lights.variance;
    }
    /// Only if it is directional.
    [[nodiscard]] Color slope(std::size_t texel, std::uint32_t source, int axis) const {
        const auto& [of_rays, of_lights] = estimates_.slopes(texel, source);
        return to_eigen(of_rays[axis] + of_lights[axis]);
    }
    /// Makes that the light of a texel, for validate().
    void set_stored(std::size_t texel, std::uint32_t source, const Color& lux) {
        estimates_.estimates(texel, source) = {{{to_rgb(lux)}}};
    }
    /// The RMS error of each source's texels, against fresh rays with no filter from a sample of them.
    [[nodiscard]] BySource<float> validate(Scheduler& scheduler);
    [[nodiscard]] std::uint64_t rays() const { return rays_; }
    [[nodiscard]] std::uint32_t samples(std::size_t texel) const {
        return rounds_[texel][from_rays].samples + rounds_[texel][from_lights].samples;
    }

private:
    using Counts = ByPart<std::uint32_t>;

    [[nodiscard]] Stage sampling();
    [[nodiscard]] Bytes sample_patch(std::uint32_t patch) const;
    void sample_texel(std::uint32_t index, Gather& gather, const DirectionGuide& guide, ByteWriter& out) const;
    /// Tells `gather` what light a texel is likely to have.
    void expect(std::uint32_t index, const Origin& origin, Gather& gather) const;
    void accept_patch(std::uint32_t patch, std::span<const std::byte> result);
    [[nodiscard]] bool is_sampled(std::uint32_t texel) const { return wanted_[texel] != Counts{}; }

    void write(const FilteredTexel& texel, ByteWriter& out) const;
    [[nodiscard]] Stage filtering();
    /// Sets `needs` for the texels of each busy patch that were sampled.
    [[nodiscard]] Stage judging(std::vector<std::vector<SampleNeed>>& needs) const;
    /// What its rays have brought so far, filtered, from all sources together.
    [[nodiscard]] float lux_of_rays(std::uint32_t texel) const;
    /// `patch_lux` is the mean of that over the texel's patch.
    [[nodiscard]] SampleNeed need_of(std::uint32_t index, const FilteredTexel& filtered, float patch_lux,
                                     float rays_per_sample) const;
    /// Returns the rays that this round and the later ones are likely to take.
    double plan_round(std::span<const std::vector<SampleNeed>> needs);
    [[nodiscard]] Stage last_filtering();

    LitLevel level_;
    ErrorScale scale_;
    const Atlas& atlas_;
    const Texels& texels_;
    TexelQuality quality_;
    TexelFilter filter_;
    WideFilter wide_filter_;
    SampleBudget budget_;
    std::vector<float> source_weights_;

    std::uint32_t round_ = 0;
    std::vector<std::uint32_t> busy_;                 ///< The patches of this round.
    std::vector<std::vector<GuideSample>> training_;  ///< For each patch.
    std::vector<float> rays_per_sample_;              ///< Likewise, in its last round.
    // For each texel.
    std::vector<Counts> wanted_;
    std::vector<ByPart<Rounds>> rounds_;
    TexelLights<TexelEstimate> estimates_;  ///< The means of the rounds, and at last the result.
    TexelLights<PackedEstimate> filtered_;  ///< By the first filter.
    std::vector<FilteredTexel::Support> supports_;
    std::uint64_t rays_ = 0;
};

}  // namespace libprobe::bake
