#pragma once

// How the volumes of a level share a point. The finest that holds it wins. Beyond its faces it fades out over one of
// its cells, but not through a wall. Outside them all, the nearest that no wall hides answers.
//
// Volumes without borders know of no walls. There the finer fades in within its own faces, wherever a coarser goes on.
// No made-up border can do that. A volume with a border has the whole share up to its faces, so its light must either
// go on past them, through any wall that stands there, or end in a jump where none does.

#include <span>

#include "core/baked_level.hpp"
#include "libprobe/grid.hpp"

namespace libprobe {

/// The mean distance between probes in metres, over the axes along which the grid has a size. The least is the finest.
[[nodiscard]] float coarseness(const Grid& grid) noexcept;

struct VolumeShares {
    /// Where more overlap, the finest are kept.
    static constexpr std::size_t capacity = 8;

    struct Share {
        std::uint32_t volume;
        float share;
    };

    Vec3 position;  ///< Where to sample each of them. It may lie outside them.
    std::size_t count = 0;
    std::array<Share, capacity> items;  ///< The finest first. They add up to 1, and some may be 0.

    [[nodiscard]] std::span<const Share> all() const noexcept { return std::span(items).first(count); }
};

/// A coordinate that is not a number counts as far below.
[[nodiscard]] VolumeShares volume_shares(const BakedLevel& level, const Vec3& position) noexcept;

}  // namespace libprobe
