#pragma once

#include "space/enclosure.hpp"

namespace libprobe::bake {

/// The room around a point, as rays from that point find it.
struct RoomFit {
    Vec3 position;
    Box box;  ///< Toward the open sky it ends a little beyond the level.
    bool has_floor = false;
    float clearance = 0;  ///< Metres to the nearest surface.
    Enclosure enclosure;
};

[[nodiscard]] RoomFit fit_room(const Geometry& geometry, const Vector3& position, int rays);

/// The fit from the middle of `room`, or from as far toward it as is in the open and in the same room.
[[nodiscard]] RoomFit recentre_room(const Geometry& geometry, const RoomFit& room, int rays);

}  // namespace libprobe::bake
