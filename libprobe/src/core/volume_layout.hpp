#pragma once

#include <memory>

#include "core/lattice.hpp"
#include "core/leak_data.hpp"

namespace libprobe {

/// Where the probes of a volume are, and which of them light each point. The lattice's probes come first, in the
/// grid's order, and then the extra probes of the leak data.
struct VolumeLayout {
    /// So that a probe's coordinates are exact in a float, and its index fits 32 bits with room to spare.
    static constexpr std::uint32_t max_count = 1 << 24, max_probes = 1 << 30;

    Grid grid;
    std::shared_ptr<const LeakData> leak;  ///< Null: every probe is valid and unmoved, and every cell trilinear.
    Lattice lattice{grid};

    /// Extra probes count only while the leak data is there to place them.
    [[nodiscard]] std::size_t probe_count() const noexcept { return grid.size() + (leak ? leak->extras.size() : 0); }

    [[nodiscard]] bool valid(std::size_t index) const noexcept {
        return !leak || index >= grid.size() || leak->valid(static_cast<std::uint32_t>(index));
    }

    [[nodiscard]] bool moved(std::size_t index) const noexcept {
        return leak && leak->displacement(static_cast<std::uint32_t>(index));
    }

    /// Where the probe was traced.
    [[nodiscard]] Vec3 position(std::size_t index) const noexcept;
};

/// The probes that light a point: first the eight corners of its cell, then any extra probes. The weights sum to 1.
struct ProbeWeights {
    static constexpr std::size_t capacity = 8 * (1 + LeakData::max_extras_per_probe);

    std::size_t count = 0;
    std::array<std::uint32_t, capacity> probes{};
    std::array<float, capacity> weights{};
};

/// The definition of a query, which the runtime's vector code and its shader follow. `sharpening` multiplies
/// LeakData::sharpness.
[[nodiscard]] ProbeWeights probe_weights(const VolumeLayout& layout, const CellPoint& point, float sharpening) noexcept;

/// Clamps to the grid.
[[nodiscard]] inline ProbeWeights probe_weights(const VolumeLayout& layout, const Vec3& position) noexcept {
    return probe_weights(layout, layout.lattice.locate(position), 1);
}

}  // namespace libprobe
