#pragma once

#include "bricks/brick_store.hpp"
#include "plan/brick_plan.hpp"
#include "schedule/scheduler.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// The bricks of `store` by region, each with its Brick::ends. A brick fades toward a missing neighbour only if
/// something could cross over, since the coarser light that it fades into is the worse. Nor does it where that light
/// would leak in, as it does behind a wall that runs through the fade. The bricks in `known` have the ends given there.
[[nodiscard]] std::shared_ptr<const Bricks> join_bricks(const BrickStore& store, const BrickPlan& plan,
                                                        const Volume& grid, const Space& space, Scheduler& scheduler,
                                                        const KeyMap<std::uint32_t>& known = {});

}  // namespace libprobe::bake
