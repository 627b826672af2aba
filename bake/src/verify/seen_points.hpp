#pragma once

// Points on the surfaces, as a player sees them from where a player can stand.

#include "space/standing.hpp"

namespace libprobe::bake {

struct SeenPoint {
    Ray sight;  ///< From the eye.
    Hit hit;

    [[nodiscard]] Vector3 position() const { return sight.origin + hit.distance * sight.direction; }
    [[nodiscard]] Vector3 normal() const {
        return hit.normal.dot(sight.direction) < 0 ? hit.normal : Vector3(-hit.normal);
    }
};

/// Each is one try, which may fail.
[[nodiscard]] std::optional<SeenPoint> look_anywhere(const Geometry& geometry, const Vector3& eye, Sampler& sampler);
/// 3 to 10 mm from where two surfaces meet at an angle, however narrow the one that it lies on.
[[nodiscard]] std::optional<SeenPoint> look_beside_crease(const Geometry& geometry, const Vector3& eye,
                                                          Sampler& sampler);

}  // namespace libprobe::bake
