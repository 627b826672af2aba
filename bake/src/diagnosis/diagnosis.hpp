#pragma once

// Looks for what makes a bake other than its author meant. docs/troubleshooting.md has the rules in words.
// A false alarm teaches people to ignore warnings, so each rule stays silent when in doubt.

#include "core/baked_level.hpp"
#include "plan/plan.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// Throws Error if the bake cannot fit in the memory that is left. Call it before the World is built.
void check_memory(const Scene& scene, const Plan& plan);
/// The same for the World alone.
void check_memory(const Scene& scene);

/// Adds what some thousands of rays can tell to the plan's report.
void diagnose_level(const World& world, const Settings& settings, Plan& plan);

/// The messages of the `Plan::blockers` that it has left.
[[nodiscard]] std::string reasons_to_stop(const Plan& plan);

/// As diagnose_level(), where no bake follows. A lack of memory is then a warning, since the bake may be meant for
/// another machine.
void diagnose_dry_run(const Scene& scene, const Settings& settings, Plan& plan);

/// Adds what only the finished bake can tell, unless a warning in `report` explains it already.
void diagnose_baked_light(const BakedLevel& level, const Plan& plan, Report& report);

}  // namespace libprobe::bake
