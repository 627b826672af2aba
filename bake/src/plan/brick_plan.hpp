#pragma once

#include <optional>

#include "core/bricks.hpp"
#include "gather/quality.hpp"
#include "libprobe/bake/placement.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {

inline constexpr const char* refine_stage = "refining";

/// How much a probe's noise matters.
enum ProbeTier : std::uint8_t {
    air_tier,
    floor_tier,    ///< It lights a place where things stand.
    room_tier,     ///< It does so among walls.
    judging_tier,  ///< One of the validation probes that judge the whole level.
};

/// Where the bricks of a volume may lie.
struct BrickPlan {
    Adaptive limits;
    BrickLattice lattice;
    /// Of the coarsest bricks. -1 if the volume's grid is already about as fine as `min_spacing`.
    std::int32_t top_level = -1;
    /// The qualities of the bricks' probes and of validation probes, by ProbeTier.
    std::vector<Quality> brick_tiers, validation_tiers;
    std::uint64_t max_rays = 0;
    std::uint64_t most_brick_bytes = UINT64_MAX;  ///< Their share of Settings::max_bytes, without the grid.

    /// The level is right once more bricks could take no more than this off its RMS error at standing height. As errors
    /// add by their squares, that is about a tenth of `limits.error`.
    [[nodiscard]] float mendable_error() const;
    /// A block that is this far off gets its brick even then.
    [[nodiscard]] float plainly_wrong() const { return 3 * limits.error; }

    /// The part of a brick's place that queries can reach. Empty if there is none.
    [[nodiscard]] Bounds box_of(const BrickKey& brick) const;
};

/// The rays that bring a probe in a plainly lit room to `error`: 3,600 for 3%.
[[nodiscard]] float plain_light_rays(float error);

/// For bricks that refine `grid`, anywhere in `domain`. `quality` is that of the grid's probes.
[[nodiscard]] BrickPlan plan_bricks(const Grid& grid, const Bounds& domain, const Adaptive& limits,
                                    const Quality& quality);

}  // namespace libprobe::bake
