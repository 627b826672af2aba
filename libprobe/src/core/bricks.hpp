#pragma once

// Sparse detail over a volume's grid. A brick is 4 x 4 x 4 cells of a cubic lattice, and each level of bricks has half
// the spacing of the one above. A point takes its light from the finest brick that holds it, which fades into the next
// coarser toward the places where its level ends. Beneath them all lies the grid.

#include <cmath>
#include <span>

#include "core/volume.hpp"

namespace libprobe {

using Coordinates = std::array<std::int32_t, 3>;

struct BrickKey {
    /// Level 0 is the finest, and a brick of level n has 2^n times its size.
    std::int32_t level = 0;
    Coordinates at{};  ///< In bricks of that level, or in its cells for the key of a probe.

    [[nodiscard]] BrickKey above(std::int32_t levels) const noexcept {
        return {level + levels, {at[0] >> levels, at[1] >> levels, at[2] >> levels}};
    }
    /// `side` is x + 3 y + 9 z, where each is 0, 1 or 2, so that 13 is this key itself.
    [[nodiscard]] BrickKey beside(int side) const noexcept {
        return {level, {at[0] + side % 3 - 1, at[1] + side / 3 % 3 - 1, at[2] + side / 9 - 1}};
    }

    bool operator==(const BrickKey&) const = default;
    /// Coarse first, and then in the order of a grid's probes.
    [[nodiscard]] bool operator<(const BrickKey& b) const noexcept {
        return std::array{b.level, at[2], at[1], at[0]} < std::array{level, b.at[2], b.at[1], b.at[0]};
    }
};

struct Brick {
    static constexpr std::int32_t cells = 4, cell_bits = 2, side = cells + 1;
    static constexpr std::uint32_t probes = side * side * side, none = ~0U;
    static constexpr int sides = 27, own_side = 13;
    /// In cells. Any wider, and more queries would pay for two levels.
    static constexpr float fade_width = 0.375f;

    BrickKey key;
    std::uint32_t ends = 0;       ///< A bit for each BrickKey::beside() toward which it fades.
    std::uint32_t parent = none;  ///< The next coarser brick of its region that holds it.

    /// The key of probe `index`, of those that run x fastest through the brick with this `key`.
    [[nodiscard]] static BrickKey probe_key(const BrickKey& key, std::uint32_t index) noexcept {
        const auto i = static_cast<std::int32_t>(index);
        return {
            key.level,
            {cells * key.at[0] + i % side, cells * key.at[1] + i / side % side, cells * key.at[2] + i / side / side}};
    }

    /// From 0 where it ends to 1, at `local` cells from its first probe.
    [[nodiscard]] float fade(const Vec3& local) const noexcept;
};

/// Where the bricks of a volume lie. Space is cut into cubic regions, which load and unload as a whole.
struct BrickLattice {
    /// So that coordinates in the finest cells fit 32 bits, and a table of regions fits the memory.
    static constexpr std::int32_t max_level = 26, max_coordinate = 1 << 29;
    static constexpr std::uint32_t max_regions = 1 << 18;

    Box bounds;  ///< Queries clamp to it.
    Vec3 origin;
    float spacing = 1;              ///< Metres, at level 0.
    std::int32_t region_level = 0;  ///< A region is the size of a brick of this level.

    [[nodiscard]] float spacing_at(std::int32_t level) const noexcept {
        return spacing * static_cast<float>(1 << level);
    }
    /// In the cells of level 0, and clamped. A coordinate that is not a number goes to the low end.
    [[nodiscard]] Vec3 place_of(const Vec3& position) const noexcept;
    [[nodiscard]] BrickKey brick_at(const Vec3& position, std::int32_t level) const noexcept;
    [[nodiscard]] Vec3 position(const BrickKey& probe) const noexcept;
    /// The probes of one brick.
    [[nodiscard]] Grid grid(const BrickKey& brick) const noexcept;
    /// LeakData::sharpness at a level, over that of a region. Edges keep their width in metres above a 1 m spacing.
    [[nodiscard]] float sharpening(std::int32_t level) const noexcept { return std::max(1.0f, spacing_at(level)); }
};

struct BrickRegion {
    /// An entry of a node is a brick, Brick::none, or this bit with the index of the entries of another node.
    static constexpr std::uint32_t node_bit = 1U << 30, node_entries = 64;
    static constexpr std::uint32_t max_bricks = 1 << 20;

    std::vector<Brick> bricks;  ///< Sorted by key.
    /// The probes of each brick in turn, as one grid of 5 x 5 x 5n. Neighbours repeat the face that they share, so that
    /// a query reads a single brick.
    VolumeLayout layout;
    VolumeLight light;
    /// A tree that cuts the region in 4 x 4 x 4 at each step, down to the finest brick at a point.
    std::vector<std::uint32_t> nodes;

    [[nodiscard]] static Grid grid_for(std::size_t bricks) noexcept;
    [[nodiscard]] static bool is_node(std::uint32_t entry) noexcept { return entry >> 30 == 1; }

    /// Sets `nodes` and the bricks' parents.
    void link(std::int32_t region_level);

    /// `cell` is in the cells of level 0, and `shift` is the level of a brick that is as large as the `node`.
    [[nodiscard]] const std::uint32_t& entry_below(std::uint32_t node, const Coordinates& cell,
                                                   std::int32_t shift) const noexcept {
        return nodes[(node ^ node_bit) + (cell[0] >> shift & 3) + 4 * (cell[1] >> shift & 3) +
                     16 * (cell[2] >> shift & 3)];
    }

    [[nodiscard]] std::uint32_t finest_brick(const Coordinates& cell, std::int32_t region_level) const noexcept {
        std::uint32_t entry = node_bit;
        for (std::int32_t shift = region_level; is_node(entry); shift -= 2) entry = entry_below(entry, cell, shift);
        return entry;
    }

    /// The brick of a probe, or of the probe that an extra one stands in for.
    [[nodiscard]] const Brick& brick_of(std::size_t probe) const noexcept;
    /// Where the probe was traced.
    [[nodiscard]] Vec3 position(const BrickLattice& lattice, std::size_t probe) const noexcept;
    [[nodiscard]] std::size_t resident_bytes() const noexcept;
};

/// Which of the regions that cover a lattice's bounds have bricks.
struct RegionTable {
    BrickLattice lattice;
    Coordinates first{}, counts{};
    std::vector<std::uint32_t> slots;  ///< For each region, x fastest: an index into `keys`, or Brick::none.
    std::vector<BrickKey> keys;

    /// Every key is at the level of regions, and lies within `first` and `counts`.
    RegionTable(const BrickLattice& bricks, std::vector<BrickKey> regions);

    [[nodiscard]] std::size_t index_of(const Coordinates& region) const noexcept {
        const auto offset = [&](std::size_t axis) { return static_cast<std::size_t>(region[axis] - first[axis]); };
        return offset(0) + counts[0] * (offset(1) + counts[1] * offset(2));
    }
};

struct Bricks {
    std::shared_ptr<const RegionTable> table;
    /// In the order of the table's keys. Null where one is not loaded.
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    /// The probes and the bricks of all regions before each, and then the totals.
    std::vector<std::size_t> probes_before, bricks_before;
    std::shared_ptr<const Codebooks> codebooks;  ///< Those of every region, or null if they hold floats.
    bool has_band2 = false;

    Bricks(std::shared_ptr<const RegionTable> region_table, std::vector<std::shared_ptr<const BrickRegion>> loaded);

    [[nodiscard]] const BrickLattice& lattice() const noexcept { return table->lattice; }

    /// The region that holds item `index`, by `probes_before` or `bricks_before`.
    [[nodiscard]] static std::size_t region_of(std::span<const std::size_t> before, std::size_t index) noexcept {
        return static_cast<std::size_t>(std::upper_bound(before.begin(), before.end(), index) - before.begin()) - 1;
    }
};

/// A cell of one brick, and its part in the light at a point.
struct BrickCell {
    std::uint32_t region;
    CellPoint point;
    std::int32_t level;
    float share;
};

/// `local` is in cells from the first probe of brick number `brick`.
[[nodiscard]] inline CellPoint brick_cell_point(std::uint32_t brick, const Vec3& local) noexcept {
    CellPoint point{brick * Brick::probes};
    for (std::int32_t axis = 0, stride = 1; axis < 3; ++axis, stride *= Brick::side) {
        const std::int32_t cell = std::min(static_cast<std::int32_t>(local[axis]), Brick::cells - 1);
        point.first += static_cast<std::uint32_t>(cell * stride);
        point.fraction[axis] = local[axis] - static_cast<float>(cell);
    }
    return point;
}

/// Calls `visit(BrickCell)` from fine to coarse, and returns the share that is left for the volume's grid.
template <class Visit>
float for_each_brick_cell(const Bricks& bricks, const Vec3& position, const Visit& visit) {
    const RegionTable& table = *bricks.table;
    const Vec3 place = table.lattice.place_of(position);
    const Coordinates cell{static_cast<std::int32_t>(std::floor(place.x)),
                           static_cast<std::int32_t>(std::floor(place.y)),
                           static_cast<std::int32_t>(std::floor(place.z))};
    const std::int32_t top = table.lattice.region_level;
    const std::uint32_t slot = table.slots[table.index_of(BrickKey{0, cell}.above(top + Brick::cell_bits).at)];
    if (slot == Brick::none || !bricks.regions[slot]) return 1;
    const BrickRegion& region = *bricks.regions[slot];
    float rest = 1;
    for (std::uint32_t index = region.finest_brick(cell, top); index != Brick::none && rest > 0;) {
        const Brick& brick = region.bricks[index];
        Vec3 local;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int32_t within = cell[axis] & ((Brick::cells << brick.key.level) - 1);
            local[axis] = (static_cast<float>(within) + (place[axis] - static_cast<float>(cell[axis]))) /
                          static_cast<float>(1 << brick.key.level);
        }
        const float share = rest * brick.fade(local);
        if (share > 0) visit(BrickCell{slot, brick_cell_point(index, local), brick.key.level, share});
        rest -= share;
        index = brick.parent;
    }
    return rest;
}

[[nodiscard]] ProbeWeights probe_weights(const Bricks& bricks, const BrickCell& cell) noexcept;

/// Calls `visit(VolumeLight, ProbeWeights, share)` for each brick that has a part at `position`, and for the grid.
template <class Visit>
void for_each_blend(const Volume& volume, const Vec3& position, const Visit& visit) {
    const auto visit_brick = [&](const BrickCell& cell) {
        visit(volume.bricks->regions[cell.region]->light, probe_weights(*volume.bricks, cell), cell.share);
    };
    const float rest = volume.bricks ? for_each_brick_cell(*volume.bricks, position, visit_brick) : 1;
    if (rest > 0) visit(volume.light, probe_weights(volume.layout, position), rest);
}

}  // namespace libprobe
