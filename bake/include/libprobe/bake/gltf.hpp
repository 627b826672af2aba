#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/bake/warning.hpp"

namespace libprobe::bake {

struct LoadedScene {
    Scene scene;
    /// Degenerate and non-finite triangles that were left out of `scene`, with instances counted.
    std::uint64_t dropped_triangles = 0;
    /// What the level's author should know, such as a texture that could not be read.
    std::vector<std::string> warnings;
    std::vector<Warning> diagnostics;  ///< The same with their codes, and those that are silenced.
    /// The scene's file, and the buffers and images that it names, whether or not this bake reads them.
    std::vector<std::filesystem::path> files;
};

/// Reads a .gltf or .glb file, for a bake with `settings`, and applies the rules of docs/defaults.md. Throws Error.
[[nodiscard]] LoadedScene load_gltf(const std::filesystem::path& file, const Settings& settings = {});

}  // namespace libprobe::bake
