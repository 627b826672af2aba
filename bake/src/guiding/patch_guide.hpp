#pragma once

#include "guiding/bright_patches.hpp"

namespace libprobe::bake {

/// Which bright patches one probe's paths aim at, and how hard.
///
/// Along with its bounce ray, a path sends extra rays to a patch at `gain` times the rate at which bounce rays would
/// hit it by chance. Variance times cost is least when the whole rate is in proportion to the RMS radiance that such
/// rays bring back. Most patches are hidden from any one probe, so each that looks promising gets a trial, and stays
/// only while it pays. The guide changes only between rounds, and each round is unbiased whatever it holds.
class PatchGuide {
public:
    PatchGuide(const BrightPatches& patches, const Vector3& probe);

    /// `deviation` is the standard deviation of one path's estimate of the mean radiance, in cd/m^2.
    void adapt(float deviation, float rays_per_path);

    [[nodiscard]] bool is_active() const { return !aimed_at_.empty(); }
    [[nodiscard]] const BrightPatches& patches() const { return patches_; }

    static constexpr std::uint32_t most_offers = 4;
    /// The mean number of times that a vertex of this importance calls offer().
    [[nodiscard]] float offers(float importance) const {
        return std::min<float>(most_offers, offers_per_importance_ * importance);
    }

    struct Offer {
        std::uint32_t patch;
        Vector3 direction;
        float remainder;  ///< What is left of `choice.x()`, again uniform in [0, 1).
    };
    /// A direction toward one of the patches.
    [[nodiscard]] Offer offer(const Vector3& origin, const Vector2& choice, const Vector2& u);

    struct Rate {
        float offered = 0;  ///< Per steradian.
        float traced = 0;   ///< Extra rays per steradian: the offers that are worth a ray.
    };
    /// `chance` is the density of a bounce ray along `direction`.
    [[nodiscard]] Rate rate(std::uint32_t patch, const Vector3& origin, const Vector3& direction, float importance,
                            float chance) const;

    /// Notes what an extra ray brought back, which is 0 if it missed its patch. `rate_ratio` is Rate::traced over the
    /// rate of bounce rays in that direction.
    void record(std::uint32_t patch, float radiance, float importance, float rate_ratio);

private:
    struct State {
        float view_share = 0;  ///< A guess at the share of a path's view that the patch fills, hidden or not.
        float gain = 0, probability = 0;
        std::uint64_t offers = 0, rays = 0, hits = 0;
        double squared_radiance = 0;  ///< Summed over the extra rays.
        double saved_variance = 0;    ///< Likewise.
    };

    const BrightPatches& patches_;
    std::vector<State> states_;
    std::vector<std::uint32_t> aimed_at_;
    std::vector<float> cdf_;  ///< Over `aimed_at_`.
    float offers_per_importance_ = 0;
};

}  // namespace libprobe::bake
