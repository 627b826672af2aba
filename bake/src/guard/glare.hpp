#pragma once

// Light from a small source grows without bound as one nears it. A probe a few centimetres from one would spread that
// light over all of its cells.

#include <vector>

#include "guard/scope.hpp"

namespace libprobe::bake {

/// Metres that a probe keeps from such a source: 0.4 cells. At that distance it holds about the mean of 1 / d^2 under
/// its own trilinear weight. 0 for a grid of one probe, which is asked for the light at its very point.
[[nodiscard]] float glare_distance(const GuardScope& scope);

/// The baked lamps and the middles of the small emitters that `point` sees within `distance`.
[[nodiscard]] std::vector<Vector3> find_glare(const GuardScope& scope, const Vector3& point, float distance);

}  // namespace libprobe::bake
