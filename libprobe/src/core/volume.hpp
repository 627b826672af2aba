#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/packed_probe.hpp"
#include "core/volume_layout.hpp"

namespace libprobe {

struct Layer;     // core/light_groups.hpp
struct SunMasks;  // core/sun_masks.hpp

/// What the probes of a volume hold, in the order of its layout. Every probe has usable light: one that is not valid
/// was filled from its neighbours.
struct VolumeLight {
    /// Either `words` with their `codebooks`, or `floats`.
    std::vector<std::uint32_t> words;
    std::shared_ptr<const Codebooks> codebooks;
    std::vector<RadianceSh> floats;
    std::shared_ptr<const std::vector<Layer>> layers;  ///< The light by group. Null in a level without groups.
    /// Null, or for each probe a byte of each occlusion channel.
    std::shared_ptr<const std::vector<std::uint32_t>> occlusion;
    /// Null, or what one of those channels is mixed from. Only with `occlusion`, in a level with a time of day.
    std::shared_ptr<const SunMasks> sun_masks;

    [[nodiscard]] std::size_t size() const noexcept { return codebooks ? words.size() : floats.size(); }

    [[nodiscard]] RadianceSh operator[](std::size_t index) const noexcept {
        return codebooks ? unpack_probe(words[index], *codebooks) : floats[index];
    }

    /// `other` has the same codebooks.
    void append(const VolumeLight& other, std::size_t index) {
        codebooks ? words.push_back(other.words[index]) : floats.push_back(other.floats[index]);
    }
};

struct Bricks;        // core/bricks.hpp
struct VolumeBorder;  // core/volume_border.hpp

/// One grid of light probes, and any bricks that refine it.
struct Volume {
    std::string name;
    VolumeLayout layout;
    VolumeLight light;
    std::shared_ptr<const Bricks> bricks;        ///< Null for a dense volume.
    std::shared_ptr<const VolumeBorder> border;  ///< Only in a level of several volumes, and not in every such file.
};

/// The light at a point of one grid, by its weights.
[[nodiscard]] RadianceSh weighted_light(const VolumeLight& light, const ProbeWeights& blend) noexcept;

/// The light at `position` by probe_weights(), from this volume alone.
[[nodiscard]] RadianceSh sample_volume(const Volume& volume, const Vec3& position) noexcept;

}  // namespace libprobe
