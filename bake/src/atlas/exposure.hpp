#pragma once

#include "atlas/side.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// Whether any of a chart is outside all solids, by a sample of its points.
[[nodiscard]] bool is_exposed(const Space& space, const Side& side, const Chart& chart, float texel_size);
/// Whether light finds a way to it.
[[nodiscard]] bool is_reached_by_light(const Space& space, const Side& side, const Chart& chart, float texel_size);

}  // namespace libprobe::bake
