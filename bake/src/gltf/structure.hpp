#pragma once

#include <tiny_gltf.h>

#include "io/json.hpp"

namespace libprobe::bake::gltf {

/// Has tinygltf parse the scenes, nodes, meshes, accessors, views, skins, cameras, textures and samplers.
/// It skips a mistyped field in silence and accepts any index, so those are checked first: every index in the result is
/// -1 or in range. Members of `json` that are null, or an index of -1, are removed. Throws Error.
[[nodiscard]] tinygltf::Model parse_structure(nlohmann::json& json);

}  // namespace libprobe::bake::gltf
