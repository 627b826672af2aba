#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

struct LoadedScene {
    Scene scene;
    /// Degenerate and non-finite triangles that were left out of `scene`, with instances counted.
    std::uint64_t dropped_triangles = 0;
    /// What the level's author should know, such as a texture that could not be read.
    std::vector<std::string> warnings;
};

/// Reads a .gltf or .glb file, for a bake with `settings`. Throws Error.
[[nodiscard]] LoadedScene load_gltf(const std::filesystem::path& file, const Settings& settings = {});

}  // namespace libprobe::bake
