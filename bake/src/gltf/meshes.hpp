#pragma once

#include <span>

#include "gltf/extras.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

struct MeshNode {
    int node = 0;
    LightmapWishes lightmap;
};

/// Adds the meshes of `nodes` to the scene, with their instances, materials and images.
/// A level past the limits on triangles or instances is refused before any of it is read.
void read_meshes(Document& document, const Hierarchy& hierarchy, std::span<const MeshNode> nodes,
                 const Settings& settings, LoadedScene& loaded);

}  // namespace libprobe::bake::gltf
