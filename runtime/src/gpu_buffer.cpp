// Lays a bake out for the shaders: a header, a record for each volume and each reflection probe, and then the arrays
// that the records point to by row. The regions of bricks come last.

#include <bit>
#include <cstring>
#include <span>

#include "core/ggx.hpp"
#include "core/packed_region.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume_border.hpp"
#include "gpu_atlas.hpp"
#include "gpu_rows.hpp"
#include "room_frame.hpp"

namespace libprobe::runtime {
namespace {

constexpr std::size_t header_rows = 2, volume_record_rows = 7, reflection_record_rows = 6;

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

/// Band 2 follows each probe: as a second word, or as two more rows.
std::uint32_t append_light(GpuRows& rows, const VolumeLight& light) {
    if (!light.has_band2) return light.codebooks ? append_rows(rows, light.words) : append_rows(rows, light.floats);
    std::vector<std::array<std::uint32_t, 2>> pairs(light.words.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {light.words[i], light.band2_words[i]};
    struct FiveRows {
        ProbeLight light;
        std::array<float, 3> unused{};
    };
    std::vector<FiveRows> floats(light.floats.size());
    for (std::size_t i = 0; i < floats.size(); ++i) floats[i].light = light[i];
    return light.codebooks ? append_rows(rows, pairs) : append_rows(rows, floats);
}

/// 0 for none.
std::uint32_t append_occlusion(GpuRows& rows, const VolumeLight& light) {
    return light.occlusion ? append_rows(rows, *light.occlusion) : 0;
}

/// The brightness levels take 64 rows, and the patterns follow. 0 for none.
std::uint32_t append_codebooks(GpuRows& rows, const Codebooks* codebooks) {
    return codebooks ? append_rows(rows, std::span(codebooks, 1)) : 0;
}

GpuRow make_row(const Coordinates& xyz, std::uint32_t w) {
    return {static_cast<std::uint32_t>(xyz[0]), static_cast<std::uint32_t>(xyz[1]), static_cast<std::uint32_t>(xyz[2]),
            w};
}

std::uint32_t append_border(GpuRows& rows, const VolumeBorder& border) {
    const std::uint32_t first = append_rows(rows, GpuRows{{border.counts[0], border.counts[1], border.counts[2],
                                                           std::bit_cast<std::uint32_t>(border.step)}});
    append_rows(rows, border.distances);
    return first;
}

/// Five rows, and then the table of regions.
std::uint32_t append_brick_lattice(GpuRows& rows, const Bricks& bricks, std::size_t& region_table) {
    const RegionTable& table = *bricks.table;
    const BrickLattice& lattice = table.lattice;
    const std::uint32_t codebooks = append_codebooks(rows, bricks.codebooks.get());
    const std::uint32_t first = append_rows(
        rows, GpuRows{make_row(lattice.bounds.min, lattice.spacing), make_row(lattice.bounds.max, 1 / lattice.spacing),
                      make_row(lattice.origin, brick_sharpness),
                      make_row(table.first, static_cast<std::uint32_t>(lattice.region_level)),
                      make_row(table.counts, codebooks)});
    region_table = append_rows(rows, std::vector<std::uint32_t>(table.slots.size()));
    return first;
}

std::array<GpuRow, volume_record_rows> append_volume(GpuRows& rows, const Volume& volume, std::uint32_t rank,
                                                     std::size_t& region_table) {
    const Grid& grid = volume.layout.grid;
    const auto& density = volume.layout.lattice.cells_per_metre;
    return {{
        make_row(grid.bounds.min, rank),
        make_row(grid.bounds.max, volume.border ? volume.border->fade_width : 0.0f),
        make_row(Vec3{density[0], density[1], density[2]}, volume.layout.leak ? volume.layout.leak->sharpness : 0.0f),
        {grid.counts[0], grid.counts[1], grid.counts[2], append_occlusion(rows, volume.light)},
        {append_light(rows, volume.light), append_codebooks(rows, volume.light.codebooks.get()),
         static_cast<std::uint32_t>(grid.size()),
         static_cast<std::uint32_t>(volume.layout.probe_count() - grid.size())},
        volume.layout.leak ? append_leak_data(rows, *volume.layout.leak) : GpuRow{},
        {volume.border ? append_border(rows, *volume.border) : 0,
         volume.bricks ? append_brick_lattice(rows, *volume.bricks, region_table) : 0},
    }};
}

GpuRow append_volume_tree(GpuRows& rows, const BakedLevel& level) {
    if (level.volumes.size() < 2) return {};
    GpuRows nodes;
    for (const VolumeTree::Node& node : level.tree->nodes)
        nodes.insert(nodes.end(), {make_row(node.box.min, node.next), make_row(node.box.max, node.volume)});
    return {append_rows(rows, nodes), static_cast<std::uint32_t>(level.tree->nodes.size()), level.tree->has_borders};
}

std::array<GpuRow, reflection_record_rows> append_reflection(GpuRows& rows, const ReflectionProbe& probe,
                                                             const AtlasPoint& tile) {
    // The shaders turn about the probe's position, and so need no other pivot.
    const RoomFrame room(probe);
    const Box box{room.box.min - room.point(probe.position), room.box.max - room.point(probe.position)};
    return {{
        make_row(probe.position, append_rows(rows, probe.inverse_depths)),
        make_row(box.min, probe.box ? 1u : 0u),
        make_row(box.max, 0u),
        std::bit_cast<GpuRow>(probe.turned_box.value_or(TurnedBox{}).rotation),
        {tile.x, tile.y, probe.resolution, static_cast<std::uint32_t>(probe.levels())},
        make_row(Vec3{probe.scale, 0, 0}, 0u),
    }};
}

}  // namespace

FixedRows fixed_rows(const ProbeSet& probes) {
    const BakedLevel& level = *probes.snapshot();
    const std::size_t volumes = level.volumes.size(), reflections = level.reflection_probes.size();
    std::vector<std::size_t> region_tables(volumes);
    GpuRows rows(header_rows + volumes * volume_record_rows + reflections * reflection_record_rows);
    std::size_t next_record = 0;
    const auto put = [&](const auto& record) {
        for (const GpuRow& row : record) rows[next_record++] = row;
    };

    put(GpuRows{GpuRow{static_cast<std::uint32_t>(volumes), static_cast<std::uint32_t>(reflections),
                       static_cast<std::uint32_t>(header_rows + volumes * volume_record_rows),
                       append_rows(rows, split_sum_table())},
                append_volume_tree(rows, level)});
    rows[1][3] = probes.has_band2() ? 1 : 0;
    for (std::size_t i = 0; i < volumes; ++i)
        put(append_volume(rows, *level.volumes[i], volumes > 1 ? level.tree->ranks[i] : 0, region_tables[i]));
    const AtlasLayout atlas = lay_out_atlas(level);
    for (std::size_t i = 0; i < reflections; ++i)
        put(append_reflection(rows, *level.reflection_probes[i], atlas.tiles[i]));
    refresh_reflection_rows(probes, rows);
    return {std::move(rows), std::move(region_tables)};
}

GpuMirror::Range refresh_reflection_rows(const ProbeSet& probes, GpuRows& rows) {
    const std::size_t first = header_rows + probes.volume_count() * volume_record_rows;
    std::size_t end = first;
    for (const auto& probe : probes.snapshot()->reflection_probes) {
        end += reflection_record_rows;
        rows[end - 1][1] = std::bit_cast<std::uint32_t>(luminance(probes.sample(probe->position).c[0]));
    }
    return {first, end - first};
}

/// Two rows of its record, and then the nodes.
GpuRows region_rows(const BrickRegion& region) {
    GpuRows rows(2), bricks;
    append_rows(rows, region.nodes);
    for (const Brick& brick : region.bricks)
        bricks.push_back({static_cast<std::uint32_t>(brick.key.level), brick.ends, brick.parent});
    if (!bricks.empty()) bricks[0][3] = append_occlusion(rows, region.light);
    const auto probes = static_cast<std::uint32_t>(region.layout.grid.size());
    const GpuRows record{{append_light(rows, region.light), append_rows(rows, bricks), probes,
                          static_cast<std::uint32_t>(region.layout.probe_count() - probes)},
                         region.layout.leak ? append_leak_data(rows, *region.layout.leak) : GpuRow{}};
    std::copy(record.begin(), record.end(), rows.begin());
    return rows;
}

std::vector<GpuRow> gpu_buffer(const ProbeSet& probes) {
    GpuMirror mirror;
    mirror.update(probes);
    return {mirror.rows().begin(), mirror.rows().end()};
}

}  // namespace libprobe::runtime
