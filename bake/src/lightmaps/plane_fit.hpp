#pragma once

// Local linear regression over a texel's neighbours (Cleveland, "Robust Locally Weighted Regression", 1979). It takes
// four neighbours at once, with vector instructions.

#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// The neighbours of one texel, which is the first of them. Spare lanes are 0 throughout.
struct TexelNeighbours {
    using Lanes = Eigen::Array4f;
    static constexpr std::size_t most = 128;
    /// One number for each neighbour.
    using Values = std::array<Lanes, most / 4>;

    [[nodiscard]] static float& at(Values& values, std::size_t i) { return values[i / 4][static_cast<int>(i % 4)]; }
    [[nodiscard]] static float at(const Values& values, std::size_t i) {
        return values[i / 4][static_cast<int>(i % 4)];
    }

    /// Of `term(chunk)`, over all neighbours.
    template <class Term>
    [[nodiscard]] float sum(const Term& term) const {
        Lanes total = Lanes::Zero();
        for (std::size_t k = 0; k < chunks; ++k) total += term(k);
        return total.sum();
    }

    std::size_t chunks = 0;
    Values x, y;                  ///< Their places in the texel's plane, in radii.
    Values likeness;              ///< What their normals and their openness leave of a kernel.
    std::array<Values, 3> light;  ///< For each channel, less the texel's own.
    Values variance;
    Color own;
};

/// A weighted least-squares plane through the neighbours' light.
struct PlaneFit {
    TexelNeighbours::Values weights;  ///< The kernel.
    TexelNeighbours::Values shares;   ///< Of each neighbour in the plane's value at the texel.
    Color mean;                       ///< Of their light, by the weights.
    float detail = 0;                 ///< The part of what the plane misses that is more than noise.
    Vector2 slope;                    ///< Over the mean light, for each radius.
    /// The second moments of what it misses, over the mean light. In a disc, a 60th of the Hessian.
    Eigen::Matrix2f curvature;

    /// The kernel is an ellipse, with `radii` along `axis` and across it. `slope_prior` holds the slope toward 0 where
    /// the texels lie in a row, or are few.
    void fit(const TexelNeighbours& around, const Vector2& axis, const Eigen::Array2f& radii, float slope_prior);
};

struct FitDifference {
    float squared, variance;
};
[[nodiscard]] FitDifference difference(const TexelNeighbours& around, const PlaneFit& a, const PlaneFit& b);

}  // namespace libprobe::bake
