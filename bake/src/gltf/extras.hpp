#pragma once

// What a level's author can say to the baker through a node's name and its `extras` (Blender's custom properties).

#include <string_view>

#include "gltf/pose.hpp"

namespace libprobe::bake::gltf {

enum class NodeRole { exclude, volume, reflection, capture, none };

/// From extras.libprobe. Throws on an unknown role, and on a libprobe_ key that the role does not have.
[[nodiscard]] NodeRole role_of(const JsonField& node);

/// Each takes its box from the node's cube, -1 to 1 along its own axes.
[[nodiscard]] VolumePlacement read_volume(const Document& document, const Hierarchy& hierarchy, int node);
[[nodiscard]] ReflectionPlacement read_reflection_probe(const Document& document, const Hierarchy& hierarchy, int node);

/// Whether all of `name` fits `pattern`, in which * is any text and ? is any one character.
[[nodiscard]] bool matches_pattern(std::string_view name, std::string_view pattern);

}  // namespace libprobe::bake::gltf
