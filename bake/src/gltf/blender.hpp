#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake::gltf {

/// Blender's default export multiplies lamps, but not emission or skies, by 683 lm/W, and does not record that it did.
/// Gives a warning if such lamps would be mixed with other light, and the settings do not scale them.
[[nodiscard]] std::optional<std::string> blender_units_warning(std::string_view generator, const Scene& scene,
                                                               const Settings& settings);

}  // namespace libprobe::bake::gltf
