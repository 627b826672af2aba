#pragma once

// What Godot and Bevy need of a lit level, beyond its coordinates.

#include "export/lit_gltf.hpp"

namespace libprobe::bake {

/// In metres, with no lamps, and with the emission of the mix times `light_scale`.
[[nodiscard]] LitGltf make_engine_gltf(const BakedScene& baked, const DrawnLight& drawn, float light_scale,
                                       std::vector<std::string>& warnings);

/// As KHR_lights_punctual.
void add_lamps(std::span<const Light> lights, LitGltf& level);

/// A node that shows a mesh.
struct MeshNode {
    std::string path;                          ///< The names from a root down to it, between slashes.
    std::optional<LightmapInstance> lightmap;  ///< Only its page, scale and offset are set.
    bool is_under_skeleton = false;            ///< Godot then gives it another path.
};

/// Renames the nodes that Godot would, so that their paths are known. Returns those of the default scene.
[[nodiscard]] std::vector<MeshNode> fix_node_paths(LitGltf& level);

}  // namespace libprobe::bake
