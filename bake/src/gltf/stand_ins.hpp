#pragma once

// Meshes that are not what an engine draws up close, as their names tell: collision shapes, and coarser levels of
// detail. `is_kept` has a flag for each node, and what is done is listed in the scene's defaults.

#include "gltf/meshes.hpp"

namespace libprobe::bake::gltf {

void leave_out_collision_meshes(const Document& document, const Hierarchy& hierarchy, const std::vector<bool>& is_kept,
                                std::vector<MeshNode>& nodes, Scene& scene);

/// Sets Instance::lod. `listed` has the families of nodes that MSFT_lod gives, each with the finest first.
void mark_levels_of_detail(const Document& document, const Hierarchy& hierarchy, const std::vector<bool>& is_kept,
                           std::vector<std::vector<int>> listed, Scene& scene);

}  // namespace libprobe::bake::gltf
