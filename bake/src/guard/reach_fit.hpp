#pragma once

#include "core/leak_data.hpp"
#include "guard/scope.hpp"

namespace libprobe::bake {

/// For LeakData::sharpness.
[[nodiscard]] float reach_sharpness(const GuardScope& scope);

/// The part of the cells around `place.probe` that the light traced at `place` may reach.
/// Reach::nowhere() for a place that would only darken the outside of a double-sided solid.
[[nodiscard]] Reach fit_reach(const GuardScope& scope, const Displacement& place);

}  // namespace libprobe::bake
