#pragma once

#include <cstdint>
#include <vector>

#include "trace/geometry.hpp"

namespace libprobe::bake {

/// Metres above a floor at which things that reflect are seen.
inline constexpr float eye_height = 1.7f;

/// The room around a point, as rays from that point find it.
struct RoomFit {
    Vec3 position;
    Box box;  ///< Toward the open sky it ends a little beyond the level.
    bool has_floor = false;
    float clearance = 0;  ///< Metres to the nearest surface.
    float enclosure = 0;  ///< The share of rays that met a surface.
    /// The shares of those surfaces that were met from behind, and from behind a single-sided material.
    float back_faces = 0, hidden_faces = 0;
};

[[nodiscard]] RoomFit fit_room(const Geometry& geometry, const Vector3& position, int rays);

/// The fit from the middle of `room`, or from as far toward it as is in the open and in the same room.
[[nodiscard]] RoomFit recentre_room(const Geometry& geometry, const RoomFit& room, int rays);

/// Up to `count` points in the air, half of them over floors and half in front of walls, spread by the area of those.
/// A house on a wide plain thus gets its share. Some lie inside solids.
[[nodiscard]] std::vector<Vector3> scatter_in_free_space(const Geometry& geometry, std::uint32_t count);

}  // namespace libprobe::bake
