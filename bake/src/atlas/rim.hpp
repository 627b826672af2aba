#pragma once

// The side of a post in a wall is buried but for a strip along its edges, which the middle of no texel meets.

#include "atlas/side.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

struct RimPoint {
    ChartPoint place;
    SidePoint point;
    Vector3 perch;
};

/// Whether a chart is narrow and plain enough for its rim to be all that shows.
[[nodiscard]] bool is_strip(const Chart& chart);

/// Of the points just inside the middle of each edge of `part`, which is of `polygon`: those that are in the open.
[[nodiscard]] std::vector<RimPoint> open_rim(const Space& space, const Side& side, const Polygon& polygon,
                                             std::span<const ChartPoint> part);

}  // namespace libprobe::bake
