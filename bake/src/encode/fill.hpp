#pragma once

#include <span>

#include "guard/guard.hpp"
#include "libprobe/sh.hpp"

namespace libprobe::bake {

/// Makes unlit probes black, and gives buried ones the mean of their nearer neighbours, layer by layer into the solid.
/// The guard gives them no weight in free space. They are for queries inside solids, and for engines without it.
/// It only pauses.
[[nodiscard]] Stages fill_untraced(const ProbeLayout& layout, std::span<RadianceSh> probes);

}  // namespace libprobe::bake
