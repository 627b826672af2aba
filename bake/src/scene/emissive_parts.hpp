#pragma once

#include <array>
#include <optional>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// The parts of a mesh that emit. A triangle is cut in four, again and again, where its emission is uneven, so that a
/// lamp which is painted on a large one is sampled as well as if it were modelled.
struct EmissiveParts {
    struct Part {
        std::uint32_t triangle = 0;
        std::array<Vector2, 3> corners;  ///< As the weights of the triangle's second and third corners.
        float share = 1;                 ///< Of the triangle's area.
        float mean = 0, peak = 0;        ///< cd/m^2: an estimate of its mean radiance, and a bound on any.

        /// `weights` are those of its own second and third corners.
        [[nodiscard]] Vector2 point(const Vector2& weights) const {
            return corners[0] + weights.x() * (corners[1] - corners[0]) + weights.y() * (corners[2] - corners[0]);
        }
    };

    /// The first nodes are the mesh's triangles.
    struct Node {
        std::uint32_t first_child = 0;      ///< Of four, or 0.
        std::optional<std::uint32_t> part;  ///< Of a leaf that is not black.
    };

    std::vector<Part> parts;
    std::vector<Node> nodes;

    /// The index of the part that holds a point of a triangle.
    [[nodiscard]] std::optional<std::uint32_t> find(std::uint32_t triangle, Vector2 weights) const;
};

/// For each mesh. Those that do not emit have no parts and no nodes.
[[nodiscard]] std::vector<EmissiveParts> find_emissive_parts(const Scene& scene);

}  // namespace libprobe::bake
