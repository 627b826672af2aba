#pragma once

#include "atlas/atlas.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::bake {

/// Fills the meshes and the instances of `lightmaps`.
void add_vertex_data(const Scene& scene, const Atlas& atlas, Lightmaps& lightmaps);

}  // namespace libprobe::bake
