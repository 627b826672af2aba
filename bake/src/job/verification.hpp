#pragma once

#include "libprobe/bake/baked_file.hpp"
#include "libprobe/bake/verification.hpp"
#include "plan/plan.hpp"
#include "schedule/supervisor.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// For the forecast.
[[nodiscard]] double rays_to_verify(std::size_t points, bool has_lightmaps);

/// Compares what the runtime makes of a baked file with fresh paths at random points, `points` of each kind.
[[nodiscard]] Verified verify_bake(const World& world, const Settings& settings, const Plan& plan,
                                   const BakedFile& baked, std::size_t points, Supervisor& supervisor);

}  // namespace libprobe::bake
