#pragma once

// Where things can stand.

#include <optional>
#include <vector>

#include "math/sampler.hpp"
#include "space/facets.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// Metres above a floor at which things are seen.
inline constexpr float eye_height = 1.7f;
/// Metres above a floor between which a character takes its light.
inline constexpr float lowest_standing = 0.3f, highest_standing = 1.8f;

/// Whether anything solid lies below, however far down and however steep.
[[nodiscard]] bool has_floor(const Geometry& geometry, const Vector3& point);

/// The point `height` above the floor below `point`, if that floor is nearly level and has room to stand on it.
[[nodiscard]] std::optional<Vector3> above_floor(const Geometry& geometry, const Vector3& point, float height);

/// Metres along the ray to the first surface that is not glass; infinite if there is none.
[[nodiscard]] float free_distance(const Geometry& geometry, const Ray& ray);

/// Metres to the nearest such surface around a point, at its own height.
[[nodiscard]] float elbow_room(const Geometry& geometry, const Vector3& point);

/// The point `length` along `direction` from a point on a surface, unless something solid is in the way.
[[nodiscard]] std::optional<Vector3> step_from(const Geometry& geometry, const Vector3& point, const Vector3& direction,
                                               float length);

/// Random points of free space at standing height: half of them over floors, and half within 3 m of a wall.
class StandingPlaces {
public:
    StandingPlaces(const Space& space, const Bounds& within);

    /// One try, which fails in a solid, behind the scenery or where there is no room.
    [[nodiscard]] std::optional<Vector3> draw(Sampler& sampler) const;
    /// In square metres, with a vast ground counted as little. Ceilings and buried floors count too.
    [[nodiscard]] float floor_area() const { return floors_.appeal(); }

private:
    Space space_;
    Bounds within_;
    Facets floors_, walls_;
};

/// Up to `count` points in the air, half of them over floors and half in front of walls, spread by the area of those.
/// A house on a wide plain thus gets its share. Some lie inside solids. `skipped` is empty, or has a flag for each
/// instance.
[[nodiscard]] std::vector<Vector3> scatter_near_surfaces(const Geometry& geometry, std::uint32_t count,
                                                         const std::vector<bool>& skipped = {});

}  // namespace libprobe::bake
