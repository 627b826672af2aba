#pragma once

// Where things can stand.

#include <optional>
#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// Metres above a floor at which things are seen.
inline constexpr float eye_height = 1.7f;

/// Whether anything solid lies below, however far down and however steep.
[[nodiscard]] bool has_floor(const Geometry& geometry, const Vector3& point);

/// The point `height` above the floor below `point`, if that floor is nearly level and has room to stand on it.
[[nodiscard]] std::optional<Vector3> above_floor(const Geometry& geometry, const Vector3& point, float height);

/// Metres along the ray to the first surface that is not glass; infinite if there is none.
[[nodiscard]] float free_distance(const Geometry& geometry, const Ray& ray);

/// Metres to the nearest such surface around a point, at its own height.
[[nodiscard]] float elbow_room(const Geometry& geometry, const Vector3& point);

/// Up to `count` points in the air, half of them over floors and half in front of walls, spread by the area of those.
/// A house on a wide plain thus gets its share. Some lie inside solids.
[[nodiscard]] std::vector<Vector3> scatter_near_surfaces(const Geometry& geometry, std::uint32_t count);

}  // namespace libprobe::bake
