#pragma once

// From traced light to the Volume that a file holds.

#include <string>

#include "core/bricks.hpp"
#include "encode/probe_packer.hpp"
#include "guard/guard.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

struct EncodedVolume {
    Volume volume;
    QuantizationError quantization;
    std::size_t moved_probes = 0, untraced_probes = 0;  ///< Of the grid's own.
    std::size_t unlit_probes = 0;  ///< Those of the untraced that are valid and black. The others are buried.
};

/// `traced` has floats for each site of `layout`; those of sites that are not traced are ignored.
/// Encoding::float32 does not use the scheduler, and takes a few nanoseconds a probe.
[[nodiscard]] EncodedVolume encode_volume(std::string name, const ProbeLayout& layout, VolumeLight traced,
                                          Encoding encoding, Scheduler& scheduler, float darkest_lux = 0);

/// The 32-bit form of a volume of floats. Its bricks stay as they are.
[[nodiscard]] EncodedVolume pack_volume(const Volume& floats, Scheduler& scheduler, float darkest_lux = 0);
/// Every region is loaded.
[[nodiscard]] std::shared_ptr<const Bricks> pack_bricks(const Bricks& floats, Scheduler& scheduler);

}  // namespace libprobe::bake
