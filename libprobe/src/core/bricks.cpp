#include "core/bricks.hpp"

#include "core/light_groups.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe {

/// The distance to the nearest missing neighbour, by the largest coordinate. It is the same function of space in every
/// brick of a level, and so continuous from one to the next.
float Brick::fade(const Vec3& local) const noexcept {
    std::array<float, 3> distances{};
    std::array<int, 3> steps{};
    for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
        const bool is_high = local[axis] > cells / 2.0f;
        distances[axis] = (is_high ? cells - local[axis] : local[axis]) / fade_width;
        steps[axis] = is_high ? stride : -stride;
    }
    float nearest = 1;
    for (unsigned axes = 1; axes < 8; ++axes) {
        int neighbour = own_side;
        float distance = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (!(axes >> axis & 1)) continue;
            neighbour += steps[axis];
            distance = std::max(distance, distances[axis]);
        }
        if (ends >> neighbour & 1) nearest = std::min(nearest, distance);
    }
    return nearest;
}

Vec3 BrickLattice::place_of(const Vec3& position) const noexcept {
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis) {
        const float at =
            position[axis] > bounds.min[axis] ? std::min(position[axis], bounds.max[axis]) : bounds.min[axis];
        place[axis] = (at - origin[axis]) * (1 / spacing);
    }
    return place;
}

BrickKey BrickLattice::brick_at(const Vec3& position, std::int32_t level) const noexcept {
    const Vec3 place = place_of(position);
    BrickKey key{level};
    for (int axis = 0; axis < 3; ++axis)
        key.at[axis] = static_cast<std::int32_t>(std::floor(place[axis])) >> (level + Brick::cell_bits);
    return key;
}

Vec3 BrickLattice::position(const BrickKey& probe) const noexcept {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
        point[axis] = static_cast<float>(origin[axis] + double{spacing_at(probe.level)} * probe.at[axis]);
    return point;
}

Grid BrickLattice::grid(const BrickKey& brick) const noexcept {
    return {{position(Brick::probe_key(brick, 0)), position(Brick::probe_key(brick, Brick::probes - 1))},
            {Brick::side, Brick::side, Brick::side}};
}

Grid BrickRegion::grid_for(std::size_t bricks) noexcept {
    const auto depth = static_cast<std::uint32_t>(bricks * Brick::side);
    return {{{}, {Brick::cells, Brick::cells, static_cast<float>(depth - 1)}}, {Brick::side, Brick::side, depth}};
}

void BrickRegion::link(std::int32_t region_level) {
    nodes.assign(node_entries, Brick::none);
    // Coarse bricks come first, so a finer one always finds its parent in the entries that it takes over.
    for (std::uint32_t index = 0; index < bricks.size(); ++index) {
        Brick& brick = bricks[index];
        const std::int32_t size_bits = brick.key.level + Brick::cell_bits;
        const auto entry_at = [&](std::size_t node, std::int32_t shift) {
            for (int axis = 0; axis < 3; ++axis) node += (brick.key.at[axis] << size_bits >> shift & 3) << 2 * axis;
            return node;
        };
        std::int32_t shift = region_level;
        std::size_t entry = entry_at(0, shift);
        while (shift > size_bits) {
            if (const std::uint32_t old = nodes[entry]; !is_node(old)) {
                nodes[entry] = node_bit | static_cast<std::uint32_t>(nodes.size());
                nodes.resize(nodes.size() + node_entries, old);
            }
            shift -= 2;
            entry = entry_at(nodes[entry] ^ node_bit, shift);
        }
        brick.parent = nodes[entry];
        const std::size_t span = std::size_t{1} << (size_bits - shift);
        for (std::size_t i = 0; i < span * span * span; ++i)
            nodes[entry + i % span + 4 * (i / span % span) + 16 * (i / span / span)] = index;
    }
    nodes.shrink_to_fit();
}

const Brick& BrickRegion::brick_of(std::size_t probe) const noexcept {
    const std::size_t count = layout.grid.size();
    return bricks[(probe < count ? probe : layout.leak->extras[probe - count].place.probe) / Brick::probes];
}

Vec3 BrickRegion::position(const BrickLattice& lattice, std::size_t probe) const noexcept {
    Displacement place{static_cast<std::uint32_t>(probe)};
    if (probe >= layout.grid.size()) {
        place = layout.leak->extras[probe - layout.grid.size()].place;
    } else if (layout.moved(probe)) {
        place = *layout.leak->displacement(place.probe);
    }
    place.probe %= Brick::probes;
    return place.position(lattice.grid(brick_of(probe).key));
}

std::size_t BrickRegion::resident_bytes() const noexcept {
    const auto bytes = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
    const LeakData* leak = layout.leak.get();
    constexpr std::size_t headers = 512;  // Not a sizeof, since files state the sum.
    std::size_t by_light = light.occlusion ? bytes(*light.occlusion) : 0;
    if (light.sun_masks) by_light += light.sun_masks->planes.size() * bytes(light.sun_masks->planes[0]);
    if (light.layers) {
        for (const Layer& layer : *light.layers) by_light += bytes(layer.runs, layer.words);
    }
    return headers + by_light + bytes(bricks, nodes, light.words, light.floats, light.band2_words, light.band2_floats) +
           (leak ? bytes(leak->slots, leak->windows, leak->reaches, leak->moved, leak->extras) : 0);
}

RegionTable::RegionTable(const BrickLattice& bricks, std::vector<BrickKey> regions)
    : lattice(bricks), first(bricks.brick_at(bricks.bounds.min, bricks.region_level).at), keys(std::move(regions)) {
    const Coordinates last = lattice.brick_at(lattice.bounds.max, lattice.region_level).at;
    for (int axis = 0; axis < 3; ++axis) counts[axis] = last[axis] - first[axis] + 1;
    slots.assign(index_of(last) + 1, Brick::none);
    for (std::uint32_t i = 0; i < keys.size(); ++i) slots[index_of(keys[i].at)] = i;
}

Bricks::Bricks(std::shared_ptr<const RegionTable> region_table, std::vector<std::shared_ptr<const BrickRegion>> loaded)
    : table(std::move(region_table)), regions(std::move(loaded)), probes_before{0}, bricks_before{0} {
    for (const auto& region : regions) {
        probes_before.push_back(probes_before.back() + (region ? region->layout.probe_count() : 0));
        bricks_before.push_back(bricks_before.back() + (region ? region->bricks.size() : 0));
        if (region) codebooks = region->light.codebooks, has_band2 = region->light.has_band2;
    }
}

ProbeWeights probe_weights(const Bricks& bricks, const BrickCell& cell) noexcept {
    return probe_weights(bricks.regions[cell.region]->layout, cell.point, bricks.lattice().sharpening(cell.level));
}

}  // namespace libprobe
