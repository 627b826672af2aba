#pragma once

#include <optional>
#include <span>
#include <vector>

#include "guiding/light_survey.hpp"

namespace libprobe::bake {

/// A box around lit surfaces that face roughly one way: a patch of sun, the wall behind a lamp, the inside of a shade.
struct Patch {
    Bounds box;
    Vector3 normal;  ///< The mean of the surfaces', and so shorter the more they differ.
    float area;      ///< Of the box's largest face, in square metres.
    float radiance;  ///< Its reflected light, spread over that area, in cd/m^2.

    /// Per steradian, of the direction from `origin` to a point that is uniform in the box.
    [[nodiscard]] float density(const Vector3& origin, const Vector3& direction) const;
    /// Whether a ray along `direction` is likely to meet the lit side.
    [[nodiscard]] bool faces(const Vector3& direction) const;
};

/// The lit parts of a scene as a few hundred patches, which paths can aim at as they aim at lamps.
class BrightPatches {
public:
    BrightPatches() = default;
    explicit BrightPatches(std::vector<LitPoint> points);

    [[nodiscard]] std::span<const Patch> all() const { return patches_; }

    /// The one patch that a point of a surface belongs to, if any. `normal` is on the side that is seen.
    [[nodiscard]] std::optional<std::uint32_t> find(const Vector3& position, const Vector3& normal) const;

    /// Of the surfaces that reflect most of the light, in cd/m^2.
    [[nodiscard]] float typical_radiance() const { return typical_radiance_; }

private:
    /// Of a k-d tree. The first six nodes are the roots for the six ways that a normal can mostly point.
    struct Node {
        float split = 0;
        std::int32_t axis = -1;   ///< -1 for a leaf.
        std::int32_t index = -1;  ///< The first of two children; or a leaf's patch, or -1.
    };

    std::vector<Node> nodes_{6};
    std::vector<Patch> patches_;
    float typical_radiance_ = 0;
};

}  // namespace libprobe::bake
