#pragma once

// A table of points, one to a line: plain numbers, or CSV with or without a header. docs/runtime.md has the rules.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "libprobe/types.hpp"

namespace libprobe {

enum class PointColumns {
    normal,      ///< x y z nx ny nz. The normal may be left out.
    reflection,  ///< x y z dx dy dz roughness.
};

struct QueryPoint {
    Vec3 position;
    Vec3 direction{0, 1, 0};  ///< The normal, or the way to look. Scaled to unit length, unless it is zero.
    float roughness = 0;
};

/// `normal` is for a file that has none. Throws std::runtime_error, which names the file and the line.
[[nodiscard]] std::vector<QueryPoint> read_points_file(const std::filesystem::path& file, PointColumns columns,
                                                       const Vec3& normal = {0, 1, 0});

/// The same for a file's text. `name` is for messages.
[[nodiscard]] std::vector<QueryPoint> parse_points(std::string_view text, const std::string& name, PointColumns columns,
                                                   const Vec3& normal = {0, 1, 0});

}  // namespace libprobe
