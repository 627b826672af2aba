#pragma once

#include <span>
#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// How a point or spot light sits among the surfaces that reach into its sphere. A part of the sphere shines only if
/// it is in sight of `heart`, so that none shines on the far side of a wall.
struct LampSeat {
    /// The lamp's position; but for one that is sunk in a wall or a ceiling, a point just outside that.
    Vector3 heart;
    /// Metres around the heart in which nothing blocks. Not 0 if the sphere holds all of a bulb or a shade.
    float bulb = 0;
    bool is_clear = true;  ///< Nothing reaches into the sphere.

    [[nodiscard]] bool shines_at(const Geometry& geometry, const Vector3& point) const;
};

[[nodiscard]] LampSeat find_seat(const Geometry& geometry, const Light& lamp);

/// For all of `lights` but the directional: points in the open, from which their light gets wherever it gets.
[[nodiscard]] std::vector<Vec3> lamp_outlets(const Geometry& geometry, std::span<const Light> lights);

}  // namespace libprobe::bake
