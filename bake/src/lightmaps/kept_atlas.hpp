#pragma once

#include "atlas/atlas.hpp"
#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// The atlas of an incremental bake: that of the cache, brought up to date, or else a new one.
[[nodiscard]] Atlas rebake_atlas(const BakeContext& bake, const LightmapSettings& settings);

}  // namespace libprobe::bake
