#pragma once

// What a level's author can say to the baker through a node's name and its `extras` (Blender's custom properties).

#include <string_view>

#include "gltf/pose.hpp"
#include "io/pattern.hpp"

namespace libprobe::bake::gltf {

[[nodiscard]] std::optional<JsonField> find_extra(const JsonField& node, std::string_view key);

enum class NodeRole { exclude, volume, reflection, capture, none };

/// From extras.libprobe. Throws on an unknown role, and on a libprobe_ key that the role does not have.
[[nodiscard]] NodeRole role_of(const JsonField& node);

/// Each takes its box from the node's cube, -1 to 1 along its own axes.
[[nodiscard]] VolumePlacement read_volume(const Document& document, const Hierarchy& hierarchy, int node);
[[nodiscard]] ReflectionPlacement read_reflection_probe(const Document& document, const Hierarchy& hierarchy, int node);

/// What a node and its ancestors say of its lightmap. The nearest has its way.
struct LightmapWishes {
    std::optional<bool> is_wanted;
    std::optional<float> texel_size;
    std::optional<std::uint64_t> uv_set;  ///< The n of its own TEXCOORD_n.
    bool is_animated = false;
};

/// Adds what `node` says to the wishes of its parent.
[[nodiscard]] LightmapWishes read_lightmap_wishes(const JsonField& node, LightmapWishes wishes);
/// For each node, whether an animation moves it.
[[nodiscard]] std::vector<bool> animated_nodes(Document& document);

/// Unset if the node leaves it to its parent.
[[nodiscard]] std::optional<bool> read_flag(const JsonField& node, std::string_view key);

}  // namespace libprobe::bake::gltf
