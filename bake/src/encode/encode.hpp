#pragma once

// From traced light to the Volume that a file holds.

#include <string>

#include "core/volume.hpp"
#include "guard/guard.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

/// Of probe_error() against the floats, over the valid probes that are not black.
struct QuantizationError {
    float mean = 0, p95 = 0;
    std::size_t probes = 0;
};

struct EncodedVolume {
    std::shared_ptr<const Volume> volume;
    QuantizationError quantization;
    std::size_t moved_probes = 0, untraced_probes = 0;  ///< Of the grid's own.
    std::size_t unlit_probes = 0;  ///< Those of the untraced that are valid and black. The others are buried.
};

/// `traced` has an entry for each site of `layout`; those of sites that are not traced are ignored.
/// Encoding::float32 does not use the scheduler, and takes a few nanoseconds a probe.
[[nodiscard]] EncodedVolume encode_volume(std::string name, const ProbeLayout& layout, std::vector<RadianceSh> traced,
                                          Encoding encoding, Scheduler& scheduler);

/// The 32-bit form of a volume of floats.
[[nodiscard]] EncodedVolume pack_volume(const Volume& floats, Scheduler& scheduler);

}  // namespace libprobe::bake
