#pragma once

#include <vector>

#include "libprobe/bake/scene.hpp"

namespace libprobe::bake {

/// For a mesh whose material lets light through somewhere, which triangles are walls all the same: those that stop
/// it over most of their area. One atlas often serves walls, leaves and panes.
[[nodiscard]] std::vector<bool> find_solid_triangles(const Scene& scene, const Mesh& mesh);

}  // namespace libprobe::bake
