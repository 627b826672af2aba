#pragma once

#include "reflections/room_box.hpp"
#include "reflections/scenery.hpp"
#include "space/enclosure.hpp"

namespace libprobe::bake {

/// The room around a point, as rays from that point find it.
struct RoomFit {
    Vec3 position;
    RoomBox box;  ///< Toward the open sky it ends a little beyond the level.
    bool has_floor = false;
    float clearance = 0;  ///< Metres to the nearest surface.
    Enclosure enclosure;
};

/// `point`, or the place below it at eye height if it is higher than that over a floor.
[[nodiscard]] Vector3 down_to_eye_height(const Scenery& scenery, const Vector3& point);

[[nodiscard]] RoomFit fit_room(const Scenery& scenery, const Vector3& position, int rays);

/// The fit from the middle of `room`, or from as far toward it as is in the open and in the same room.
[[nodiscard]] RoomFit recentre_room(const Scenery& scenery, const RoomFit& room, int rays);

}  // namespace libprobe::bake
