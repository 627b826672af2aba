#pragma once

#include "edit/rebake.hpp"
#include "encode/probe_packer.hpp"

namespace libprobe::bake {

struct RepackOptions {
    IsValid is_valid;
    float darkest_lux = 0;
    /// Empty, or for each probe. The first tells apart probes that have the very same light.
    std::span<const std::uint8_t> levels;
    std::span<const ProbesBefore> before;
};

/// Packs the floats of `light` in its place, with the codebooks that part `name` of the cache has, so that a probe
/// whose light is kept keeps its word too. It fits new codebooks if those do not suit the new light.
QuantizationError repack_probes(Rebake& rebake, const std::string& name, VolumeLight& light,
                                const RepackOptions& options, Scheduler& scheduler);

}  // namespace libprobe::bake
