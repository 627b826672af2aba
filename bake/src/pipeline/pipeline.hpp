#pragma once

#include "edit/rebake.hpp"
#include "plan/plan.hpp"
#include "schedule/supervisor.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// The stages of a bake, from a plan to the bytes of its file. On a farm, every machine runs this in step.
/// The time since the last step of `supervisor` is reported as that of preparing the world. `rebake` makes it
/// incremental.
[[nodiscard]] Baked run_pipeline(const World& world, const Settings& settings, const Plan& plan, Supervisor& supervisor,
                                 Rebake* rebake = nullptr);

}  // namespace libprobe::bake
