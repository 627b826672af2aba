#pragma once

#include "unwrap/chart.hpp"

namespace libprobe::bake {

/// Cuts any mesh into straightened charts, in texels, that have little distortion and do not overlap themselves.
/// Each triangle is in one of them, unless it has no area and no neighbour that has.
[[nodiscard]] std::vector<Chart> unwrap(const Mesh& mesh, const Eigen::Matrix3f& to_texels);

}  // namespace libprobe::bake
