#pragma once

#include "atlas/objects.hpp"
#include "atlas/side.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

struct GradedChart {
    Chart chart;
    float coarseness = 1;  ///< Its texels may be this many times as wide.
};

/// For each instance, whether the ground near it needs small texels. Not for poles, pebbles and grass, of which a
/// wide level has some everywhere.
[[nodiscard]] std::vector<bool> find_structure(const Scene& scene, const Objects& objects);

/// Cuts a vast chart, such as a ground or a sky dome, into parts whose texels grow with the distance from anything that
/// could cast a shadow or a light on them. Throws Error if they would still be too many.
[[nodiscard]] std::vector<GradedChart> grade_chart(const Space& space, const std::vector<bool>& is_structure,
                                                   const Side& side, Chart chart, float texel_size);

/// Texels across, below which a chart is never made coarser.
inline constexpr float least_graded_extent = 64;

}  // namespace libprobe::bake
