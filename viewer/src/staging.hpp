#pragma once

// Where the camera and the character start.

#include <vector>

#include "level.hpp"

namespace libprobe::viewer {

struct Staging {
    View view;
    std::vector<Vector3> path;  ///< Closed, for the character to walk.
};

/// Follows the options. Where they are silent the camera is the level's first; or else at eye height in an open, lit
/// room; or else, for an object, looking at all of it. The character stands on the floor in front of it.
/// Throws std::runtime_error for a bad path file.
[[nodiscard]] Staging stage(const Level& level, const Options& options);

}  // namespace libprobe::viewer
