#pragma once

#include <span>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// For each vertex of a mesh, the first that lies in the same place.
[[nodiscard]] std::vector<std::uint32_t> weld_vertices(std::span<const Vec3> positions);

/// A mesh as one surface, whatever its vertices were split for, and measured in texels.
struct Topology {
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Face {
        std::array<std::uint32_t, 3> vertices;  ///< Welded.
        /// Across the edge from each vertex to the next. Where more than two faces meet, they are paired.
        std::array<std::uint32_t, 3> neighbours{none, none, none};
        std::array<bool, 3> is_smooth{};        ///< Whether the shading goes on across that edge.
        Vector3 area_normal = Vector3::Zero();  ///< As long as the area.
    };

    Topology(const Mesh& mesh, const Eigen::Matrix3f& to_texels);

    [[nodiscard]] Vector3 edge(const Face& face, int k) const {
        return positions[face.vertices[(k + 1) % 3]] - positions[face.vertices[k]];
    }

    std::vector<Vector3> positions;
    std::vector<Face> faces;
};

}  // namespace libprobe::bake
