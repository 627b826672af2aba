#pragma once

#include <functional>
#include <string>

#include "level_rays.hpp"
#include "libprobe/bake/gltf.hpp"
#include "options.hpp"

namespace libprobe::viewer {

/// Takes a line for the user.
using Log = std::function<void(const std::string&)>;

/// With every map and with lightmap coordinates, whatever a bake with these settings reads. Throws bake::Error.
[[nodiscard]] bake::LoadedScene load_scene(const std::filesystem::path& file, bake::Settings settings);

/// Whether a glTF file gives the same scene with both.
[[nodiscard]] bool load_alike(const bake::Settings& a, const bake::Settings& b);

/// A glTF level, ready for rays. Immutable, so that other threads can share it.
struct Level : bake::LoadedScene {
    /// Throws bake::Error.
    Level(const std::filesystem::path& file, const bake::Settings& settings);

    LevelRays world;  ///< In the light of the settings that it was loaded with.
};

}  // namespace libprobe::viewer
