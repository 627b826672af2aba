#pragma once

#include "core/reflection_probe.hpp"
#include "libprobe/bake/scene.hpp"

namespace libprobe::bench {

/// The mirror level as a panorama, above a row of balls from roughness 0 to 1.
[[nodiscard]] bake::Image draw_probe(const ReflectionProbe& probe);

}  // namespace libprobe::bench
