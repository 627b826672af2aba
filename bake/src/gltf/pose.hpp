#pragma once

// Where nodes are, and the shapes that skins and morph targets have in the pose that the file stores.

#include <span>
#include <vector>

#include "gltf/primitive.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake::gltf {

/// In doubles, so that a long chain of nodes far from the origin is rounded only once.
using NodeTransform = Eigen::AffineCompact3d;

struct Hierarchy {
    std::vector<int> parents;  ///< -1 for a root.
    std::vector<NodeTransform> world;
};

/// Throws unless the nodes form trees, within limits::node_depth.
[[nodiscard]] Hierarchy build_hierarchy(const tinygltf::Model& model);

[[nodiscard]] Transform to_transform(const NodeTransform& transform);

/// The GPU instances of a node, in its own space. A node without any has one, the identity.
class Placements {
public:
    Placements(Document& document, int node);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] NodeTransform operator[](std::size_t index) const;

private:
    std::optional<Accessor> translations_, rotations_, scales_;
    std::size_t size_ = 1;
};

/// From the bind pose to the world, for each joint.
[[nodiscard]] std::vector<NodeTransform> joint_transforms(Document& document, const Hierarchy& hierarchy, int skin);

/// `mesh` is as `primitive` read it.
void apply_morph(Mesh& mesh, const Primitive& primitive, std::span<const double> weights);
void apply_skin(Mesh& mesh, const Primitive& primitive, std::span<const NodeTransform> joints);
void apply_transform(Mesh& mesh, const NodeTransform& transform);

}  // namespace libprobe::bake::gltf
