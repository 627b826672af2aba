#pragma once

#include <nlohmann/json.hpp>

#include "export/baked_scene.hpp"
#include "export/glb_builder.hpp"

namespace libprobe::bake {

/// A level with its lightmap coordinates, before it is encoded with `glb.finish(root)`.
struct LitGltf {
    nlohmann::json root;
    GlbBuilder glb;
    std::vector<std::uint32_t> source_nodes;  ///< For each node: itself, or the one that it was split from.
};

enum class LightmapSet {
    first_unread,  ///< The first that no material of the mesh reads, and at least 1.
    /// As Godot and Bevy need it: TEXCOORD_1, on every primitive of a lightmapped node. The others go to a child.
    /// Neither engine reads GPU instances, so those with no lightmap become nodes too.
    second,
};

/// Throws Error, or nlohmann::json::exception for a malformed part that the bake did not read.
[[nodiscard]] LitGltf make_lit_gltf(const BakedScene& baked, LightmapSet set, std::vector<std::string>& warnings);

}  // namespace libprobe::bake
