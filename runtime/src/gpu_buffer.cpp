// Lays a bake out for the shaders: a header, a record for each volume and each reflection probe, and then the arrays
// that the records point to by row. The shaders describe the same records.

#include <bit>
#include <cstring>
#include <span>

#include "core/ggx.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume.hpp"
#include "core/volume_blend.hpp"
#include "gpu_atlas.hpp"
#include "libprobe/runtime/gpu.hpp"

namespace libprobe::runtime {
namespace {

using GpuRows = std::vector<GpuRow>;

constexpr std::size_t volume_record_rows = 6, reflection_record_rows = 5;

GpuRow make_row(const Vec3& xyz, std::uint32_t w) {
    return {std::bit_cast<std::uint32_t>(xyz.x), std::bit_cast<std::uint32_t>(xyz.y),
            std::bit_cast<std::uint32_t>(xyz.z), w};
}

GpuRow make_row(const Vec3& xyz, float w) {
    return make_row(xyz, std::bit_cast<std::uint32_t>(w));
}

/// Returns the row at which the copy starts.
template <class Array>
std::uint32_t append_rows(GpuRows& rows, const Array& items) {
    const auto bytes = std::as_bytes(std::span(items));
    const std::size_t first = rows.size();
    rows.resize(first + (bytes.size() + sizeof(GpuRow) - 1) / sizeof(GpuRow));
    if (!bytes.empty()) std::memcpy(&rows[first], bytes.data(), bytes.size());
    return static_cast<std::uint32_t>(first);
}

/// Where the slots, the windows, the reaches and the extra probes start.
GpuRow append_leak_data(GpuRows& rows, const LeakData& leak) {
    GpuRows extras;
    for (const ExtraProbe& extra : leak.extras) extras.insert(extras.end(), {{extra.place.probe}, extra.reach.planes});
    return {append_rows(rows, leak.slots), append_rows(rows, leak.windows), append_rows(rows, leak.reaches),
            append_rows(rows, extras)};
}

/// How many volumes are finer than this one.
std::uint32_t volume_rank(const BakedLevel& level, std::size_t index) {
    const auto key = [&](std::size_t i) { return std::pair(coarseness(level.volumes[i]->layout.grid), i); };
    std::uint32_t rank = 0;
    for (std::size_t i = 0; i < level.volumes.size(); ++i) rank += key(i) < key(index);
    return rank;
}

std::array<GpuRow, volume_record_rows> append_volume(GpuRows& rows, const Volume& volume, std::uint32_t rank) {
    const Grid& grid = volume.layout.grid;
    const auto& density = volume.layout.lattice.cells_per_metre;
    const std::uint32_t light =
        volume.light.codebooks ? append_rows(rows, volume.light.words) : append_rows(rows, volume.light.floats);
    const std::uint32_t brightness = volume.light.codebooks ? append_rows(rows, volume.light.codebooks->brightness) : 0;
    const std::uint32_t patterns = volume.light.codebooks ? append_rows(rows, volume.light.codebooks->patterns) : 0;
    return {{
        make_row(grid.bounds.min, rank),
        make_row(grid.bounds.max, 0u),
        make_row({density[0], density[1], density[2]}, volume.layout.leak ? volume.layout.leak->sharpness : 0.0f),
        {grid.counts[0], grid.counts[1], grid.counts[2],
         static_cast<std::uint32_t>(volume.layout.probe_count() - grid.size())},
        {light, brightness, patterns, 0},
        volume.layout.leak ? append_leak_data(rows, *volume.layout.leak) : GpuRow{},
    }};
}

std::array<GpuRow, reflection_record_rows> append_reflection(GpuRows& rows, const ReflectionProbe& probe,
                                                             const AtlasPoint& tile, const RadianceSh& light_there) {
    const Box box = probe.box.value_or(Box{});
    return {{
        make_row(probe.position, append_rows(rows, probe.inverse_depths)),
        make_row(box.min, probe.box ? 1u : 0u),
        make_row(box.max, 0u),
        {tile.x, tile.y, probe.resolution, static_cast<std::uint32_t>(probe.levels())},
        make_row({probe.scale, luminance(light_there.c[0]), 0}, 0u),
    }};
}

}  // namespace

std::vector<GpuRow> gpu_buffer(const ProbeSet& probes) {
    const BakedLevel& level = *probes.snapshot();
    const std::size_t volumes = level.volumes.size(), reflections = level.reflection_probes.size();
    GpuRows rows(1 + volumes * volume_record_rows + reflections * reflection_record_rows);
    std::size_t next_record = 0;
    const auto put = [&](const auto& record) {
        for (const GpuRow& row : record) rows[next_record++] = row;
    };

    put(GpuRows{GpuRow{static_cast<std::uint32_t>(volumes), static_cast<std::uint32_t>(reflections),
                       static_cast<std::uint32_t>(1 + volumes * volume_record_rows),
                       append_rows(rows, split_sum_table())}});
    for (std::size_t i = 0; i < volumes; ++i) put(append_volume(rows, *level.volumes[i], volume_rank(level, i)));
    const AtlasLayout atlas = lay_out_atlas(level);
    for (std::size_t i = 0; i < reflections; ++i) {
        const ReflectionProbe& probe = *level.reflection_probes[i];
        put(append_reflection(rows, probe, atlas.tiles[i], probes.sample(probe.position)));
    }
    return rows;
}

}  // namespace libprobe::runtime
