#pragma once

#include "atlas/side.hpp"
#include "math/region.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// Cuts a chart along each wall that stands on it and is thinner than `reach` texels, so that no read of the light on
/// one side takes a texel of the other. Returns nothing if there is no such wall. If `within` is set, only a wall
/// that stands there counts.
[[nodiscard]] std::vector<Chart> cut_along_walls(const Space& space, const Side& side, const Chart& chart, float reach,
                                                 const Region* within = nullptr);

}  // namespace libprobe::bake
