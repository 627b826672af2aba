#pragma once

#include <initializer_list>

#include "gl/program.hpp"

namespace libprobe::viewer {

/// The text of a file in viewer/shaders.
[[nodiscard]] std::string_view shader_source(std::string_view name);

/// The runtime's shaders and basis.glsl, and then the named files.
[[nodiscard]] gl::Sources probe_sources(std::initializer_list<std::string_view> names);

/// All that reflected_light() needs.
[[nodiscard]] gl::Sources lighting_sources();

}  // namespace libprobe::viewer
