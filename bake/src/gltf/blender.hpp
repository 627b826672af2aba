#pragma once

#include <span>
#include <string_view>

#include "libprobe/bake/light.hpp"

namespace libprobe::bake::gltf {

/// Blender's default export multiplies lamps, but not emission or skies, by this, and does not record that it did.
inline constexpr double blender_lumens_per_watt = 683;

/// Whether the lights of a file may have been exported so.
[[nodiscard]] bool may_have_blender_units(std::string_view generator, std::span<const Light> lights);

}  // namespace libprobe::bake::gltf
