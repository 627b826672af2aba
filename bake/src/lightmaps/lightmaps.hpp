#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// The receiver for a level's own surfaces.
[[nodiscard]] std::unique_ptr<Receiver> lightmaps(const BakeContext& context, const LightmapSettings& settings);

}  // namespace libprobe::bake
