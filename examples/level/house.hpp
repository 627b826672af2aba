#pragma once

#include <vector>

#include "libprobe/bake/scene.hpp"

namespace libprobe::example {

/// A house after Luis Barragán, 20 x 5 x 16 m. North is -Z:
///
///     +-------------------+-------------------+
///     |     blue room     |     pink wall     |
///     +--   ----+--   ----+                   |
///     |  study            o      pool         |
///     +---------+ gallery o                   |
///     | store  door       o    courtyard      |
///     +---------+---------+-------------------+
///
/// The store has no light of its own. The node "door" closes it, and swings about its own Y axis: -90 degrees is open.
[[nodiscard]] bake::Scene build_house();

/// The corners of a round trip through the house, at chest height. The last leads back to the first.
[[nodiscard]] std::vector<Vec3> walk_corners();

}  // namespace libprobe::example
