#pragma once

#include "gltf/document.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

/// Warns of each extension that gives or moves light in a way that the bake lacks. Those that only change the finish
/// of a surface are listed among the scene's defaults.
void name_unread_extensions(const Document& document, LoadedScene& loaded);

}  // namespace libprobe::bake::gltf
