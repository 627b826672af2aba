#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// A training sample for path guiding: a place where the light changed sharply from one ray to the next. As a point of
/// the level, it can guide the rays of other sites too.
struct GuideSample {
    Vec3 point;
    float width = 0;  ///< Metres between the rays that found it.
    /// The share of the sphere that it stands for, times the square of its step in radiance over the site's mean.
    float variance = 0;
};

/// Cuts `samples` down to about `count` that keep their variance on average. `u` is in [0, 1).
void thin_out(std::vector<GuideSample>& samples, std::size_t count, float u);

/// The point at `t` in [0, 1) along a Hilbert curve through the unit square. `hash` places it within the finest step.
[[nodiscard]] Vector2 hilbert_point(double t, std::uint64_t hash);

/// Whom a guide is for: some sites that lie together.
struct GuideView {
    Vector3 centre;
    float extent = 0;                  ///< Metres across.
    Vector3 normal = Vector3::Zero();  ///< The mean of theirs. Zero for a probe, which looks all ways.
    float normal_spread = 0;           ///< How far the farthest of theirs is from it.
    std::uint32_t rays = 0;            ///< That they will cast together.
};

/// A density of directions, as a histogram over the equal-area square of sample_sphere().
///
/// Its bins are strung along a Hilbert curve, which makes sampling one-dimensional. Any number of rays can then be
/// stratified, with the error of a jittered grid (He and Owen, "Extensible Grids: Uniform Sampling on a Space Filling
/// Curve", 2016). Successive rays are also neighbours, so they share the processor's cache, and their differences
/// measure the variance.
class DirectionGuide {
public:
    /// Some training samples, and what their variances count for.
    struct Lesson {
        std::span<const GuideSample> samples;
        float weight = 1;
    };

    /// The variance of a mean is least when the density follows the standard deviation, which here is the root of the
    /// samples' variance for each share of the sphere, over a floor for what they have missed.
    void train(const GuideView& view, std::span<const Lesson> lessons);

    /// False if there was too little to learn. Rays then do best to follow the cosine.
    [[nodiscard]] bool is_trained() const { return level_ > 0; }

    struct Choice {
        Vector3 direction;
        float density;  ///< Per steradian.
    };
    /// The direction at `t` in [0, 1) along the curve. An untrained guide is uniform over the sphere.
    [[nodiscard]] Choice choose(double t, std::uint64_t hash) const;

private:
    void splat(const GuideView& view, const GuideSample& sample, float weight);
    void accumulate(const GuideView& view, float floor);

    int level_ = 0;                     ///< It has 2^level bins along each edge.
    std::vector<float> pyramid_;        ///< Of variances, for each level row by row.
    std::vector<std::uint32_t> below_;  ///< Along the curve, the weight of the bins before each, and then of all.
};

}  // namespace libprobe::bake
