#pragma once

#include "atlas/atlas.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::bake {

/// Fills the meshes and the instances of `lightmaps`.
void add_vertex_data(const Scene& scene, const Atlas& atlas, Lightmaps& lightmaps);

/// An attribute of `original`, such as its positions, at each vertex of `lit`. Empty if `attribute` is. Throws Error if
/// `lit` names a vertex that it lacks.
[[nodiscard]] std::vector<Vec3> blend_attribute(const Mesh& original, const LightmapMesh& lit,
                                                std::span<const Vec3> attribute);

}  // namespace libprobe::bake
