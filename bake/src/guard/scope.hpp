#pragma once

#include "core/lattice.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

inline constexpr const char* guard_stage = "guarding";

/// What every step of the guard needs to know about one grid.
struct GuardScope : Space {
    GuardScope(const Space& space, const Grid& probes)
        : Space(space.at_scale_of(probes)), grid(probes), cell(grid.spacing(0), grid.spacing(1), grid.spacing(2)) {}

    Grid grid;
    Vector3 cell;  ///< Metres; 0 along an axis with one probe.
};

}  // namespace libprobe::bake
