#pragma once

// Where a BakedLight comes from.

#include <memory>

#include "baked_light.hpp"
#include "level.hpp"
#include "libprobe/bake/bake.hpp"

namespace libprobe::viewer {

/// Throws bake::Error.
[[nodiscard]] std::shared_ptr<const BakedLight> load_light(const Sources& sources, const bake::Scene& scene,
                                                           const Log& log);

/// Throws bake::Error, or bake::Cancelled.
[[nodiscard]] std::shared_ptr<const BakedLight> bake_light(const bake::Scene& scene, bake::Settings settings,
                                                           const bake::Execution& execution, const Log& log);

/// No probes, and enough ambient light to see by until there are some.
[[nodiscard]] std::shared_ptr<const BakedLight> guess_light(const bake::LevelInspector& world);

}  // namespace libprobe::viewer
