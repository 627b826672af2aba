#pragma once

#include <optional>

#include "core/bricks.hpp"
#include "libprobe/bake/placement.hpp"
#include "trace/probe_estimator.hpp"

namespace libprobe::bake {

inline constexpr const char* refine_stage = "refining";

/// Where the bricks of a volume may lie.
struct BrickPlan {
    Adaptive limits;
    BrickLattice lattice;
    /// Of the coarsest bricks. -1 if the volume's grid is already about as fine as `min_spacing`.
    std::int32_t top_level = -1;
    /// Of the bricks' probes and of the witnesses: where things stand, and elsewhere.
    Quality quality, air_quality;
    std::uint64_t max_rays = 0;

    /// The part of a brick's place that queries can reach. Empty if there is none.
    [[nodiscard]] Bounds box_of(const BrickKey& brick) const;
};

/// For bricks that refine `grid`, anywhere in `domain`. `quality` is that of the grid's probes.
[[nodiscard]] BrickPlan plan_bricks(const Grid& grid, const Bounds& domain, const Adaptive& limits,
                                    const Quality& quality);

}  // namespace libprobe::bake
