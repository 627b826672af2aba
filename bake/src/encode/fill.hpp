#pragma once

#include <bitset>

#include "core/bricks.hpp"
#include "guard/guard.hpp"
#include "libprobe/sh.hpp"

namespace libprobe::bake {

/// Makes unlit probes black, and gives buried ones the mean of their nearer neighbours, layer by layer into the solid.
/// The guard gives them no weight in free space. They are for queries inside solids, and for engines without it.
/// `probes` are floats. It only pauses.
[[nodiscard]] Stages fill_untraced(const ProbeLayout& layout, VolumeLight& probes);

/// The same within one brick. If all of its probes are buried, they keep their light.
void fill_brick(const std::bitset<Brick::probes>& buried, VolumeLight& probes);

}  // namespace libprobe::bake
