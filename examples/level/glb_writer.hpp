#pragma once

#include <filesystem>

#include "libprobe/bake/scene.hpp"

namespace libprobe::example {

/// Writes as much of a scene as the example level uses. Throws std::runtime_error.
void write_glb(const bake::Scene& scene, const std::filesystem::path& file);

}  // namespace libprobe::example
