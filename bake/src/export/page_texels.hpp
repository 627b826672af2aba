#pragma once

#include "export/baked_scene.hpp"

namespace libprobe::bake {

/// The largest level of a page as E / pi, which is what Godot and Bevy multiply by the albedo.
[[nodiscard]] std::vector<Rgb> page_radiance(const LightmapPage& page);

/// For each texel of a directional page's largest level, its slopes along the surface: the relative change of the light
/// with a normal's x, y and z, less any part along the vertex normal. So that normal gets the texel as it is.
[[nodiscard]] std::vector<std::array<Rgb, 3>> tangent_slopes(const BakedScene& baked, std::uint32_t page);

}  // namespace libprobe::bake
