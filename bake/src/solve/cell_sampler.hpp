#pragma once

#include "gather/gather.hpp"

namespace libprobe::bake {

/// The irradiance of a cell gains `weight` times that of `cell`.
struct Link {
    std::uint32_t cell = 0;
    std::uint32_t weight = 0;  ///< RGB9E5, times link_scale.
};
inline constexpr float link_scale = 256;

/// One round's estimate of the irradiance of half a cell from one source, in lux.
struct HalfSample {
    Rgb direct;    ///< From light samples.
    Rgb gathered;  ///< From rays. In the first round, links stand for what they would have read from cells.
};

/// Of one round, for each surface sample of a cell.
struct Passes {
    std::uint32_t rays = 0, lights = 0;
};

/// What a round found in the cells of one region.
struct RegionSample {
    std::vector<HalfSample> halves;          ///< By cell, by half, and by source.
    std::vector<std::uint32_t> link_counts;  ///< For each half, in the first round.
    std::vector<Link> links;                 ///< Of one half after another.
    std::vector<GuideSample> training;       ///< For the next round.
    std::uint64_t rays = 0;

    [[nodiscard]] Bytes to_bytes() const;
    [[nodiscard]] static RegionSample from_bytes(std::span<const std::byte> bytes);
};

/// Gathers at the surface samples of some cells. The even and the odd samples of a cell are two sites, each of which
/// reads its own of `halves`, so that their noise is independent. If those have no light yet, it makes links.
[[nodiscard]] RegionSample sample_cells(const std::array<LitLevel, 2>& halves, CellMap::Range cells, Passes passes,
                                        std::vector<GuideSample> training, std::uint64_t seed);

}  // namespace libprobe::bake
