#pragma once

// How the volumes of a level share a point. Where they overlap the finer wins, and fades in over one of its cells from
// each face beyond which the coarser goes on. A face that they share, such as the floor, has no fade.

#include "core/baked_level.hpp"
#include "libprobe/grid.hpp"

namespace libprobe {

/// The mean distance between probes in metres, over the axes along which the grid has a size. The least is the finest.
[[nodiscard]] float coarseness(const Grid& grid) noexcept;

/// `position` if a volume holds it, else the nearest point of any volume. A coordinate that is not a number counts as
/// far below.
[[nodiscard]] Vec3 clamp_to_volumes(const BakedLevel& level, const Vec3& position) noexcept;

/// The share of a volume in the light at a clamped `position`, still to be divided by the sum over all volumes, which
/// is never 0.
[[nodiscard]] float volume_share(const BakedLevel& level, std::size_t volume, const Vec3& position) noexcept;

}  // namespace libprobe
