#pragma once

// Gives a volume bricks where its light is off by more than `adaptive.error`. docs/bricks.md explains the method.

#include "bricks/brick_store.hpp"
#include "encode/probe_packer.hpp"
#include "receiver/receiver.hpp"

namespace libprobe::bake {

class KeptBricks;

struct Refined {
    std::shared_ptr<const Bricks> bricks;  ///< Null if none is needed. In the encoding of the settings.
    AdaptiveReport report;
    QuantizationError quantization;
    BrickStore store;  ///< Only for a light group, whose bricks are yet to join those of the others.
};

/// Sets their counts, their size and their spacing. `bricks` are those of `store`, which has some.
void describe_bricks(const BrickStore& store, const std::shared_ptr<const Bricks>& bricks, AdaptiveReport& report);

/// Past this many probes, each round of bricks is packed as it is made. It is more than the default size holds.
inline constexpr std::size_t most_float_brick_probes = 1 << 19;

/// Volume number `volume` of the plan, which has a BrickPlan. `grids` holds its traced grid for each source of the
/// pass's level, as floats. Those share their bricks, and there is a result for each of LightPass::sources.
/// `kept` is null unless the bake is incremental.
[[nodiscard]] std::vector<Refined> refine_volume(const LightPass& pass, std::size_t volume,
                                                 std::span<const Volume> grids,
                                                 std::size_t most_floats = most_float_brick_probes,
                                                 KeptBricks* kept = nullptr);

/// For the forecast, before any is made.
[[nodiscard]] double usual_brick_rays(const BrickPlan& plan);

}  // namespace libprobe::bake
