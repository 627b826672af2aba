#pragma once

#include <array>
#include <vector>

#include "math.hpp"

namespace libprobe::viewer {

/// The points within `radius` of a segment.
struct Capsule {
    Vector3 from, to;
    float radius;
};

/// A mannequin made of capsules, which are simple enough to cast exact shadows with no shadow map.
struct Character {
    static constexpr float chest_height = 1;  ///< Metres from the feet to `position`, at scale 1.

    Vector3 position = Vector3::Zero();  ///< Where it samples the probes, once for its whole body.
    float heading = 0;                   ///< Radians about +Y; at 0 it faces +Z.
    float stride = 0.6f;                 ///< Metres walked, which swing its limbs.
    float scale = 1;                     ///< Less than 1 in a level too small for a person.
    float metallic = 0, roughness = 0.45f;
    bool visible = true;

    [[nodiscard]] std::array<Capsule, 8> capsules() const;
    /// In world space.
    [[nodiscard]] bake::Mesh mesh() const;
    [[nodiscard]] bake::Material material() const;

    bool operator==(const Character&) const = default;
};

/// Puts the character `distance` metres along the closed path through `points`, of which there is at least one.
void place_on_path(Character& character, const std::vector<Vector3>& points, float distance);

}  // namespace libprobe::viewer
