#pragma once

#include "libprobe/lightmaps.hpp"
#include "verify/verify.hpp"

namespace libprobe::bake {

/// Compares `lightmaps` with independent paths, at `options.count` points of each kind.
[[nodiscard]] LightmapVerification verify_lightmaps(const World& world, const Lightmaps& lightmaps,
                                                    const ReferenceOptions& options, Scheduler& scheduler);

}  // namespace libprobe::bake
