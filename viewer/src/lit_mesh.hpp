#pragma once

#include "libprobe/bake/scene.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::viewer {

/// A mesh with the vertices of its lightmap.
struct LitMesh {
    /// `source` was loaded for a bake with lightmaps. Throws bake::Error if it lacks a vertex that `lit` names.
    LitMesh(const bake::Mesh& source, const LightmapMesh& lit);

    bake::Mesh mesh;  ///< With `lightmap_uvs`.
    /// For each vertex, a number from 0 to 1 that all share which triangles connect.
    std::vector<std::array<float, 1>> islands;
};

}  // namespace libprobe::viewer
