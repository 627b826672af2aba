#pragma once

#include "geometry/geometry.hpp"
#include "math/region.hpp"

namespace libprobe::bake {

/// The surfaces of a level before and after an edit, or a change in a game.
struct SurfaceChange {
    struct Version {
        /// The two are alike wherever the levels are, and the same if no surface has changed.
        const Geometry* geometry = nullptr;
        /// For each instance of `geometry`, whether the other version lacks it, in its place and with its look.
        std::vector<bool> is_changed;
    };

    Version before, after;
    /// Where surfaces have come or gone, and where they only look different.
    Region reshaped, repainted;

    [[nodiscard]] bool changes_surfaces() const { return before.geometry != after.geometry; }
};

}  // namespace libprobe::bake
