#pragma once

#include "edit/light_change.hpp"
#include "reflections/kept_view.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

using BlockValues = std::array<float, KeptView::blocks>;

/// Adds to `drifts` the relative change of what is seen from `eye` in each block, by pairs of paths as for a cluster.
/// It takes more of them where it is in doubt whether the sum is over `tolerance`. It only pauses.
[[nodiscard]] Stages survey_view(Vec3 eye, BlockValues& drifts, const SurfaceChange& level, const LightChange& change,
                                 float tolerance, std::uint64_t seed);

/// The blocks that may stay, by the same rule as clusters.
[[nodiscard]] std::bitset<KeptView::blocks> blocks_within(const BlockValues& drifts, float tolerance);

}  // namespace libprobe::bake
