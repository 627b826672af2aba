#pragma once

// Pieces are pushed into one another, so a face may be buried but for a sliver, which the middle of no texel meets.
// A sliver lies along the rim of its chart, or in a groove between two solids.

#include <optional>

#include "atlas/side.hpp"
#include "space/burial.hpp"

namespace libprobe::bake {

/// Texels, for a BurialMemory.
inline constexpr float burial_reach = 8;

/// Texels. Rim points lie this far inside, so that rounding leaves them on their own side of a wall.
inline constexpr float rim_inset = 0.01f;
/// Texels above a sliver, from which it is looked at. Higher up, a wall that leans over it would be in the way.
inline constexpr float sliver_perch = 0.05f;

struct RimPoint {
    const Polygon* polygon = nullptr;
    ChartPoint place;
    Vector2 inward;  ///< Across its edge, in the chart.
};

/// Just inside the border of a chart, about a texel apart.
[[nodiscard]] std::vector<RimPoint> rim_points(const Chart& chart);

/// A point that is in the open, in a `part` of `polygon` whose middle is not. `texel_size` is in metres.
[[nodiscard]] std::optional<ChartPoint> find_sliver(const Space& space, BurialMemory& burials, const Side& side,
                                                    const Polygon& polygon, std::span<const ChartPoint> part,
                                                    float texel_size);

/// Whether a surface lies so close over a point that it cannot be seen.
[[nodiscard]] bool is_covered(const Side& side, const SidePoint& point, float texel_size);

}  // namespace libprobe::bake
