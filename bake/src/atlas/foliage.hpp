#pragma once

#include "libprobe/bake/scene.hpp"

namespace libprobe::bake {

/// Whether a mesh is loose cut-out cards that face all ways. Its leaves are far smaller than the cards, which would
/// take most of an atlas and of its rays.
[[nodiscard]] bool is_foliage(const Scene& scene, const Mesh& mesh);

}  // namespace libprobe::bake
