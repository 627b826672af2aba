#pragma once

// The parts of the buffer that the shaders read. The shaders describe the same records.

#include "core/baked_level.hpp"
#include "core/bricks.hpp"
#include "libprobe/runtime/gpu.hpp"

namespace libprobe::runtime {

using GpuRows = std::vector<GpuRow>;

/// All but the regions of bricks.
struct FixedRows {
    GpuRows rows;
    /// For each volume with bricks, the row that starts its table of regions: a word for each, with its first row or 0.
    std::vector<std::size_t> region_tables;
};

[[nodiscard]] FixedRows fixed_rows(const ProbeSet& probes);
/// The records of reflection probes state the diffuse light at each, which changes as regions load. Returns their rows.
GpuMirror::Range refresh_reflection_rows(const ProbeSet& probes, GpuRows& rows);
/// They count rows from their own first, and so may lie anywhere.
[[nodiscard]] GpuRows region_rows(const BrickRegion& region);

/// The word of a region in the table that starts at row `table`, counted from the start of the buffer.
[[nodiscard]] inline std::size_t region_word(std::size_t table, const RegionTable& regions, std::size_t slot) {
    return 4 * table + regions.index_of(regions.keys[slot].at);
}

}  // namespace libprobe::runtime
