#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// A place where some rays found much more light than their neighbours did. As a point of the level, it can guide rays
/// from other places too.
struct Find {
    Vec3 point;
    float weight = 0;  ///< As for SphereGuide::add().
};

/// Cuts `finds` down to `count`, chosen by weight, that keep the total. `u` is in [0, 1).
void thin_out(std::vector<Find>& finds, std::size_t count, float u);

/// Point `index` of `count` that are stratified along a Hilbert curve through the unit square.
[[nodiscard]] Vector2 stratified_point(std::uint32_t index, std::uint32_t count, std::uint64_t seed);

/// The summed variance of samples along such a curve, from the sums of their squared steps to the next sample and to
/// the one after. Each is alone in its stratum, so nothing else can tell it. Half the mean square is N + 0.98 E to the
/// next and N + 1.41 E to the one after, for noise N and edges E, whose share grows as the root of the distance along
/// the curve. Within a stratum it is N + 0.53 E: twice the first less the second.
inline double variance_from_steps(const std::array<double, 2>& squares) {
    return std::min(std::max({0.0, 2 * squares[0] - squares[1], 0.55 * squares[0]}), squares[0]) / 2;
}

/// A density of directions, as a histogram over the equal-area square of sample_sphere().
///
/// Its bins are strung along a Hilbert curve, which makes sampling one-dimensional. Any number of rays can then be
/// stratified, with the error of a jittered grid (He and Owen, "Extensible Grids: Uniform Sampling on a Space Filling
/// Curve", 2016). Successive rays are also neighbours, so they share the processor's cache, and their differences
/// measure the variance.
class SphereGuide {
public:
    static constexpr int finest_level = 7;

    /// Has 2^level bins along each edge. With level 0, it is uniform and needs no finish().
    explicit SphereGuide(int level = 0);

    /// Spreads `weight` over about 3 x 3 bins of `level`, or of its own level if that is coarser.
    void add(const Vector3& direction, int level, float weight);
    /// The density becomes sqrt(floor + weight per share of the sphere): the standard deviation, which is best.
    void finish(float floor);

    struct Choice {
        Vector3 direction;
        float weight;  ///< The uniform density over the density of this direction.
    };
    /// The direction of ray `index` of `count`. `cursor` starts at 0, and the indices must not fall.
    [[nodiscard]] Choice choose(std::uint32_t index, std::uint32_t count, std::uint64_t seed,
                                std::uint32_t& cursor) const;

    /// Over the uniform density.
    [[nodiscard]] float density(const Vector3& direction) const;

private:
    /// The bins of one level, row by row.
    [[nodiscard]] static std::size_t level_start(int level) { return ((std::size_t{1} << 2 * level) - 1) / 3; }

    int level_;
    std::vector<float> pyramid_;  ///< Of weights; after finish(), the finest level holds the densities.
    std::vector<double> below_;   ///< Along the curve, the chance of the bins before each, and then 1.
};

}  // namespace libprobe::bake
