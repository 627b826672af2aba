#pragma once

#include "plan/plan.hpp"
#include "verify/verify_lightmaps.hpp"

namespace libprobe::programs {

struct Verified {
    bake::Verification standing;  ///< At standing height. The others are over all free space in the volumes.
    bake::Verification as_baked;
    std::optional<bake::Verification> unguarded;  ///< As a bake with no leak guard would answer.
    std::optional<bake::LightmapVerification> lightmaps;
};

/// Compares what the runtime makes of a baked file with fresh paths at random points, `points` of each kind.
[[nodiscard]] Verified verify_bake(const bake::World& world, const bake::Settings& settings, const bake::Plan& plan,
                                   const bake::Baked& baked, std::size_t points, bake::Scheduler& scheduler);

}  // namespace libprobe::programs
