#pragma once

// The hashes by which a baked file knows its level. Files hold them, and the web package computes them too, so they
// never change: docs/file-format.md defines them. They take only numbers that the glTF file states, and so depend
// neither on the settings nor on any rounding of ours.

#include "gltf/pose.hpp"

namespace libprobe::bake::gltf {

/// Signatures that no node with baked triangles has.
inline constexpr std::uint32_t meshless_node = 0, left_out_node = 1;

/// Of a primitive as it is stored. It does not depend on the order of triangles or corners, nor on their indexing.
[[nodiscard]] std::uint32_t triangles_signature(const Mesh& stored);

/// `triangles` is the sum over the primitives of its mesh.
[[nodiscard]] std::uint32_t node_signature(Document& document, const Hierarchy& hierarchy, int node,
                                           std::uint32_t triangles);

}  // namespace libprobe::bake::gltf
