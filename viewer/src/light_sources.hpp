#pragma once

// Where a BakedLight comes from.

#include <memory>
#include <span>

#include "baked_light.hpp"
#include "level.hpp"

namespace libprobe::viewer {

/// All parts of a baked file. Throws bake::Error.
[[nodiscard]] runtime::ProbeSet read_bake(const std::filesystem::path& file);
[[nodiscard]] runtime::ProbeSet read_bake(std::span<const std::byte> bytes);

/// `light` itself, or a copy with no lightmaps if they are for other geometry.
[[nodiscard]] std::shared_ptr<const BakedLight> fitted_to(const bake::Scene& scene,
                                                          const std::shared_ptr<const BakedLight>& light);

/// No probes, and enough ambient light to see by until there are some.
[[nodiscard]] std::shared_ptr<const BakedLight> guess_light(const bake::ChosenLighting& lighting);

}  // namespace libprobe::viewer
