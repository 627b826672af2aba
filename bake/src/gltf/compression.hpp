#pragma once

#include <map>
#include <string>

#include "gltf/accessor.hpp"
#include "gltf/document.hpp"

namespace libprobe::bake::gltf {

/// The content of a buffer view with this meshopt extension.
[[nodiscard]] FileBytes decompress_meshopt(Document& document, const JsonField& extension);

struct DracoPrimitive {
    Accessor indices;
    std::map<std::string, Accessor> attributes;
};

/// The triangles and attributes of a primitive with this Draco extension.
[[nodiscard]] DracoPrimitive decompress_draco(Document& document, const tinygltf::Primitive& primitive,
                                              const JsonField& extension);

}  // namespace libprobe::bake::gltf
