#pragma once

#include <functional>
#include <string>

#include "inspect/level_inspector.hpp"
#include "libprobe/bake/gltf.hpp"
#include "options.hpp"

namespace libprobe::viewer {

/// Takes a line for the user.
using Log = std::function<void(const std::string&)>;

/// A glTF level with its settings, ready for rays. Immutable, so that a bake on another thread can share it.
struct Level {
    /// Throws bake::Error.
    Level(const Sources& sources, const Log& log);

    bake::Settings settings;
    std::vector<std::filesystem::path> files;  ///< That the scene and the settings come from.
    bake::Scene scene;
    bake::LevelInspector world;
};

}  // namespace libprobe::viewer
