#pragma once

#include "gltf/pose.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

/// Warns of meshes that their names say an engine would not draw: collision shapes, and further levels of detail.
void warn_of_stand_ins(const Document& document, const Hierarchy& hierarchy, LoadedScene& loaded);

}  // namespace libprobe::bake::gltf
