#pragma once

// Tells free space from the inside of a solid. Winding alone cannot: rooms are modelled inside out, and furniture shows
// back faces. So back faces only raise the suspicion, and a search for light settles it.

#include "space/space.hpp"

namespace libprobe::bake {

/// A look around from one point.
class Survey {
public:
    static constexpr int ray_count = 32;

    struct Sight {
        Vector3 direction;
        float distance = infinity;
        Vector3 normal = Vector3::Zero();  ///< Toward the point.
    };

    Survey(const Space& space, const Vector3& point);

    /// Whether so many back faces are in sight that the point may be inside a solid.
    [[nodiscard]] bool is_suspect() const;
    /// Whether the point is inside a solid. May cast some hundreds of rays more.
    [[nodiscard]] bool buried() const;
    /// Whether, if the point is buried, those around it are too. At the foot of a wall half of all lines are short, so
    /// in a double-sided room chance decides what buried() says there.
    [[nodiscard]] bool is_conclusive() const;
    /// Whether the point is in the dark among back faces: in a solid of any size, or else in a room wound outward.
    [[nodiscard]] bool may_be_buried() const;
    /// Whether a character could be here: 0.15 units from any surface, and neither buried nor behind the scenery.
    [[nodiscard]] bool is_free() const;

    [[nodiscard]] const Vector3& point() const { return point_; }
    [[nodiscard]] const std::array<Sight, ray_count>& sights() const { return sights_; }
    /// Metres to the nearest surface met.
    [[nodiscard]] float clearance() const;
    /// The length of the lines through the point that the given share of them stay under.
    [[nodiscard]] float chord(float share) const;

    /// The share of the rays that meet one. The back of a surface that emits from it does not count.
    [[nodiscard]] float back_faces() const { return static_cast<float>(back_faces_) / ray_count; }
    /// Open to the sky, but with more back faces in sight than front ones, as outside a level that has no outside.
    [[nodiscard]] bool behind_scenery() const;

private:
    [[nodiscard]] bool finds_light(int steps) const;

    Space space_;
    Vector3 point_;
    std::array<Sight, ray_count> sights_;  ///< In opposite pairs.
    int back_faces_ = 0, culled_faces_ = 0, backed_faces_ = 0, escapes_ = 0;
};

}  // namespace libprobe::bake
