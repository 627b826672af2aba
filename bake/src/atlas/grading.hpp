#pragma once

#include "atlas/side.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

struct GradedChart {
    Chart chart;
    float coarseness = 1;  ///< Its texels may be this many times as wide.
};

/// Cuts a vast chart, such as a ground or a sky dome, into parts whose texels grow with the distance from anything that
/// could cast a shadow or a light on them. Throws Error if they would still be too many.
[[nodiscard]] std::vector<GradedChart> grade_chart(const Space& space, const Side& side, Chart chart, float texel_size);

/// Texels across, below which a chart is never made coarser.
inline constexpr float least_graded_extent = 64;

}  // namespace libprobe::bake
