#pragma once

#include <map>

#include "core/volume.hpp"
#include "guard/guard.hpp"

namespace libprobe::bake {

/// What a live baker knows of each lattice probe of a volume: those of the grid, and then those of the bricks.
struct LiveSites {
    std::vector<GuardedProbe> guards;
    std::vector<GuardedExtras> extras;
    std::vector<ProbeLight> light;
    std::map<std::pair<std::uint32_t, std::uint32_t>, ProbeLight> extra_light;  ///< By probe and site.
    bool has_band2 = false;

    void resize(std::size_t probes) {
        guards.resize(probes);
        extras.resize(probes);
        light.resize(probes);
    }

    /// Site 0 of a probe is the probe itself, and the others are its extra probes.
    [[nodiscard]] ProbeLight& light_at(std::uint32_t probe, std::uint32_t site) {
        return site == 0 ? light[probe] : extra_light[{probe, site}];
    }

    /// Sets `probe` to lattice probe `index` of a bake.
    void take(std::uint32_t probe, const VolumeLayout& layout, const VolumeLight& baked, std::uint32_t index,
              float sharpening);
};

}  // namespace libprobe::bake
