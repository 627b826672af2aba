#pragma once

#include "core/reflection_probe.hpp"

namespace libprobe::bench {

/// A PNG file: the mirror level as a panorama, above a row of balls from roughness 0 to 1.
[[nodiscard]] std::vector<std::byte> draw_probe(const ReflectionProbe& probe);

}  // namespace libprobe::bench
