#pragma once

#include "bricks/brick_store.hpp"
#include "plan/brick_plan.hpp"
#include "schedule/scheduler.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// The bricks of `store`, sorted, and each with its Brick::ends. A brick fades toward a missing neighbour only if
/// something could cross over, since the coarser light that it fades into is the worse.
[[nodiscard]] std::vector<Brick> bricks_with_ends(const BrickStore& store, const BrickPlan& plan, const Space& space,
                                                  Scheduler& scheduler);

}  // namespace libprobe::bake
