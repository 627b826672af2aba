#pragma once

#include "core/volume_border.hpp"
#include "guard/scope.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

/// Sets `border` to how far one can go straight out from the faces of the scope's grid. A task is a few rays.
[[nodiscard]] Stages measure_border(GuardScope scope, VolumeBorder& border);

}  // namespace libprobe::bake
