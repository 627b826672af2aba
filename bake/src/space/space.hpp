#pragma once

// This folder answers "what is at this point?". Where two callers ask by different rules, each rule has its own name.
//
//   In a solid, or outside the scenery?   Survey (survey.hpp), by 32 rays; Enclosure (enclosure.hpp), by a room's fit
//   Does any light get here?              walks_find_light(), paths_find_light() (light_search.hpp)
//   Can something stand here?             above_floor(), has_floor(), StandingPlaces, scatter_near_surfaces()
//   (standing.hpp)

#include <span>

#include "geometry/geometry.hpp"
#include "libprobe/grid.hpp"

namespace libprobe::bake {

/// A level, as far as those questions need it. It only refers to its parts.
struct Space {
    const Geometry& geometry;
    /// The positions of the point and spot lights. They tell a closed room from the inside of a solid.
    std::span<const Vec3> lamps;
    /// Small distances are multiples of this: a metre, or the spacing of a finer grid.
    float unit = 1;
    /// Those of `lamps` whose direct light the probes hold, sorted by x.
    std::span<const Vec3> baked_lamps;
    bool has_emitters = false;

    /// Whether a solid surface lies between two points.
    [[nodiscard]] bool blocked(const Vector3& from, const Vector3& to) const {
        const float length = (to - from).norm();
        return length > 0 && geometry.occluded({from, (to - from) / length, length}, Surfaces::solid);
    }

    /// Far enough from a surface at `point` for the next ray not to meet it again.
    [[nodiscard]] float surface_gap(const Vector3& point) const {
        return 1e-3f * unit + 0x1p-21f * point.cwiseAbs().maxCoeff();
    }

    /// The same space, with the unit that suits `grid`.
    [[nodiscard]] Space at_scale_of(const Grid& grid) const {
        const float cell = std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
        return {geometry, lamps, cell > 0 ? std::min(1.0f, cell) : 1, baked_lamps, has_emitters};
    }
};

}  // namespace libprobe::bake
