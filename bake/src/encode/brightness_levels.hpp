#pragma once

// The low byte of a 32-bit probe.

#include <span>

#include "core/packed_probe.hpp"

namespace libprobe::bake {

using BrightnessLevels = decltype(Codebooks::brightness);

/// The largest channel of band 0. Light that is nowhere negative has no coefficient over sqrt(3) times this.
[[nodiscard]] float brightness_of(const RadianceSh& probe);

/// Ascending after the first, which is 0, and padded with zeros. They are dense where many probes are, and none is
/// spent on an empty range, so a few rooms may be any ratio apart. They thin out below `dim`, and go `spare_stops` past
/// the probes at each end.
[[nodiscard]] BrightnessLevels fit_brightness_levels(std::span<const RadianceSh> probes, float dim = 0,
                                                     int spare_stops = 0);

/// The index of the level nearest by ratio. 0 for black alone.
[[nodiscard]] std::uint32_t nearest_level(const BrightnessLevels& levels, float brightness);

}  // namespace libprobe::bake
