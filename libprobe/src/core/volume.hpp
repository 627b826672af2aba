#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/band2.hpp"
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

    /// Then `band2_words` is as long as `words`, and `band2_floats` as `floats`. It is the same all over a level.
    bool has_band2 = false;
    std::vector<std::uint32_t> band2_words;
    std::vector<Band2> band2_floats;

    /// Floats.
    [[nodiscard]] static VolumeLight black(std::size_t count, bool with_band2) {
        return {.floats = std::vector<RadianceSh>(count),
                .has_band2 = with_band2,
                .band2_floats = std::vector<Band2>(with_band2 ? count : 0)};
    }
    /// With no probes, in the same encoding.
    [[nodiscard]] VolumeLight blank() const { return {.codebooks = codebooks, .has_band2 = has_band2}; }

    [[nodiscard]] std::size_t size() const noexcept { return codebooks ? words.size() : floats.size(); }

    [[nodiscard]] ProbeLight operator[](std::size_t index) const noexcept {
        if (!codebooks) return {floats[index], has_band2 ? band2_floats[index] : Band2{}};
        return {unpack_probe(words[index], *codebooks),
                has_band2 ? unpack_band2(band2_words[index], codebooks->brightness_of(words[index])) : Band2{}};
    }

    [[nodiscard]] RadianceSh9 sh9(std::size_t index) const noexcept {
        return has_band2 ? to_sh9((*this)[index]) : RadianceSh9{(*this)[index]};
    }

    void reserve(std::size_t count) {
        codebooks ? words.reserve(count) : floats.reserve(count);
        if (has_band2) codebooks ? band2_words.reserve(count) : band2_floats.reserve(count);
    }

    /// `other` has the same encoding.
    void append(const VolumeLight& other, std::size_t index) {
        if (!codebooks) return append(other[index]);
        words.push_back(other.words[index]);
        if (has_band2) band2_words.push_back(other.band2_words[index]);
    }

    // Only for floats.

    void append(const ProbeLight& light) {
        floats.push_back(light);
        if (has_band2) band2_floats.push_back(light.band2);
    }
    void set(std::size_t index, const ProbeLight& light) noexcept {
        floats[index] = light;
        if (has_band2) band2_floats[index] = light.band2;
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
[[nodiscard]] ProbeLight weighted_light(const VolumeLight& light, const ProbeWeights& blend) noexcept;

/// The light at `position` by probe_weights(), from this volume alone.
[[nodiscard]] ProbeLight sample_volume(const Volume& volume, const Vec3& position) noexcept;

}  // namespace libprobe
