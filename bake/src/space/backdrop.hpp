#pragma once

#include <functional>
#include <span>
#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// Metres from the top of all else to that of a backdrop. One that does not glow may be a hangar, up to this height.
inline constexpr float least_glowing_gap = 6, least_dark_gap = 25;

/// The few tallest instances, if they are an empty shell that stands far over all the others, as a sky dome does.
/// `bounds` has a box for each instance, and `least_gap(instance)` says how far is far for a shell with that part.
[[nodiscard]] std::vector<std::uint32_t> find_backdrop(const Geometry& geometry, std::span<const Bounds> bounds,
                                                       const std::function<float(std::uint32_t)>& least_gap);

}  // namespace libprobe::bake
