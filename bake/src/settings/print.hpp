#pragma once

#include <span>
#include <string>

#include "libprobe/bake/placement.hpp"

namespace libprobe::bake {

/// `"reflection_probes": [...]`, a probe a line, to paste into a settings file. It reads back to the same floats.
[[nodiscard]] std::string to_settings_text(std::span<const ReflectionPlacement> probes);

/// `[x, y, z]`.
[[nodiscard]] std::string to_settings_text(const Vec3& v);

}  // namespace libprobe::bake
