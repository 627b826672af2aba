#pragma once

// Seamless textures, all nearly white: a material's colour tints them.

#include "libprobe/bake/scene.hpp"

namespace libprobe::example {

[[nodiscard]] bake::Image stucco_texture();
/// Four by four slabs, in staggered rows.
[[nodiscard]] bake::Image paving_texture();
/// Eight planks, with the grain along u.
[[nodiscard]] bake::Image plank_texture();

}  // namespace libprobe::example
