#pragma once

#include <functional>
#include <string>

#include "libprobe/bake/gltf.hpp"
#include "lighting.hpp"
#include "options.hpp"
#include "trace/geometry.hpp"

namespace libprobe::viewer {

/// Takes a line for the user.
using Log = std::function<void(const std::string&)>;

/// A glTF level with its settings, ready for rays. Immutable, so that a bake on another thread can share it.
struct Level {
    /// Throws bake::Error.
    Level(const Sources& sources, const Log& log);

    /// Metres along the ray to the first surface that is not glass; infinite if there is none.
    [[nodiscard]] float free_distance(const bake::Ray& ray) const;

    bake::Settings settings;
    bake::Scene scene;
    bake::Lighting lighting;
    bake::Geometry geometry;
};

}  // namespace libprobe::viewer
