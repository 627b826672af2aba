#pragma once

// The baked light as resources of Godot 4.6. Godot marks their properties as internal, so they may change with it.
// `light_scale` multiplies all light.

#include "export/engine_gltf.hpp"
#include "export/probe_cells.hpp"

namespace libprobe::bake::godot {

/// A Texture2DArray. Every page is padded to the largest.
[[nodiscard]] std::string lightmap_textures(const BakedScene& baked, float light_scale);

/// A LightmapGIData. `textures` is the file of that array, and `level` the path from the LightmapGI to the glTF scene.
[[nodiscard]] std::string light_data(const Lightmaps& lightmaps, std::span<const MeshNode> nodes,
                                     const ProbeCells& probes, float light_scale, std::string_view textures,
                                     std::string_view level);

}  // namespace libprobe::bake::godot
