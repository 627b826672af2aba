#pragma once

#include "plan.hpp"
#include "schedule/supervisor.hpp"

namespace libprobe::bake {

/// The stages of a bake, from a plan to the bytes of its file. On a farm, every machine runs this in step.
[[nodiscard]] Baked run_pipeline(const Scene& scene, const Settings& settings, const Plan& plan,
                                 Supervisor& supervisor);

}  // namespace libprobe::bake
