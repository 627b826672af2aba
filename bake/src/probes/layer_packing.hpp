#pragma once

#include "encode/probe_packer.hpp"
#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// The probes that one source lights, of all volumes.
struct SourceProbes {
    struct Address {
        std::uint32_t part;  ///< Twice its volume for a grid, and one more for bricks.
        std::uint32_t index;
        bool is_valid;
    };

    std::uint32_t source = 0;
    float darkest_lux = 0;
    std::vector<Address> addresses;
    /// Over `scale`, which brings the sources to one brightness and about one colour, so that they can share codebooks.
    VolumeLight light;
    Rgb scale{1, 1, 1};
    std::uint32_t codebooks = 0;

    /// Sets `scale`, and divides the light by it.
    void normalize();
    /// An empty layer, for append().
    [[nodiscard]] Layer blank_layer() const;
    /// Adds probe `i` of these to `layer`, as its `item`.
    void append(std::size_t i, std::uint32_t item, Layer& layer) const;
};

/// Sources are packed together until they have this many probes, so that codebooks are a small part of the file.
inline constexpr std::size_t probes_per_codebooks = 16384;

/// Packs them with one set of codebooks, which it adds to `groups`.
void pack_together(std::span<SourceProbes> sources, BakedGroups& groups, Scheduler& scheduler);

}  // namespace libprobe::bake
