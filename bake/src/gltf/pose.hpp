#pragma once

// Where nodes are, and the shapes that skins and morph targets have in the pose that the file stores.

#include <span>
#include <vector>

#include "gltf/primitive.hpp"
#include "linear_algebra.hpp"

namespace libprobe::bake::gltf {

/// In doubles, so that a long chain of nodes far from the origin is rounded only once.
using NodeTransform = Eigen::AffineCompact3d;

struct Hierarchy {
    std::vector<int> parents;  ///< -1 for a root.
    std::vector<NodeTransform> world;
};

/// Throws unless the nodes form trees, within limits::node_depth.
[[nodiscard]] Hierarchy build_hierarchy(const tinygltf::Model& model);

/// The node's own transform, or one for each of its GPU instances. Throws if there are more than `max_count`.
[[nodiscard]] std::vector<NodeTransform> placements_of(Document& document, const Hierarchy& hierarchy, int node,
                                                       std::uint64_t max_count);

/// From the bind pose to the world, for each joint.
[[nodiscard]] std::vector<NodeTransform> joint_transforms(Document& document, const Hierarchy& hierarchy, int skin);

/// `mesh` is as `primitive` read it.
void apply_morph(Mesh& mesh, const Primitive& primitive, std::span<const double> weights);
void apply_skin(Mesh& mesh, const Primitive& primitive, std::span<const NodeTransform> joints);
void apply_transform(Mesh& mesh, const NodeTransform& transform);

}  // namespace libprobe::bake::gltf
