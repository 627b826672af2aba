#include "brick_sampler.hpp"

#include "cell_query.hpp"
#include "core/packed_region.hpp"

namespace libprobe::runtime {
namespace {

constexpr CornerOffsets brick_offsets{0, 1, 5, 6, 25, 26, 30, 31};

/// The neighbours that a point is near, by the axes along which it is near the low face (bits 0 to 2) and the high one.
constexpr std::array<std::uint32_t, 64> near_sides = [] {
    std::array<std::uint32_t, 64> table{};
    for (unsigned faces = 0; faces < table.size(); ++faces) {
        for (int side = 0; side < Brick::sides; ++side) {
            bool is_near = side != Brick::own_side;
            for (int axis = 0, rest = side; axis < 3; ++axis, rest /= 3)
                is_near = is_near && (rest % 3 == 1 || (faces >> (rest % 3 == 0 ? axis : axis + 3) & 1) != 0);
            table[faces] |= std::uint32_t{is_near} << side;
        }
    }
    return table;
}();

void add_share(RadianceSh& sum, const RadianceSh& term, float share) {
    auto* to = reinterpret_cast<float*>(&sum);
    const auto* from = reinterpret_cast<const float*>(&term);
    unrolled<3>([&](auto i) {
        (Float4::load_unaligned(to + 4 * i) + Float4::load_unaligned(from + 4 * i) * share).store_unaligned(to + 4 * i);
    });
}

void add_share(ProbeLight& sum, const ProbeLight& term, float share) {
    add_share(static_cast<RadianceSh&>(sum), term, share);
    (Float4::load_unaligned(sum.band2.data()) + Float4::load_unaligned(term.band2.data()) * share)
        .store_unaligned(sum.band2.data());
    sum.band2[4] += term.band2[4] * share;
}

/// A point on its way from the finest brick that holds it to the coarser ones.
struct Descent {
    Int4 cell;      ///< In the cells of level 0.
    Float4 within;  ///< That cell.
    const BrickRegion* region;
    std::uint32_t brick;  ///< Or, until that is found, an entry of the region's tree.
    float rest;           ///< The share that no brick has taken yet.

    [[nodiscard]] Coordinates coordinates() const {
        alignas(16) std::array<std::int32_t, 4> at;
        cell.store_aligned(at.data());
        return {at[0], at[1], at[2]};
    }
};

/// One brick's part in a query.
struct BrickQuery : CellQuery {
    const BrickRegion* region;
    float sharpness, share;
};

template <class Probes>
class BrickSampler {
public:
    using Light = typename Probes::Light;

    explicit BrickSampler(const Volume& volume) : volume_(volume), bricks_(*volume.bricks), table_(*bricks_.table) {}

    void sample(const Vec3& position, Light* light) const {
        Descent descent;
        if (!find_region(position, descent) || !find_brick(descent)) {
            *light = sample_grid<Light>(volume_, position);
            return;
        }
        fetch_brick(descent);
        *light = {};
        do {
            BrickQuery query;
            enter_brick(descent, query);
            if (goes_on(descent)) fetch_brick(descent);
            const bool is_guarded = guarded(query);
            if (is_guarded) find_reaches(query);
            blend(query, is_guarded && !query.apply_reaches(*query.region->layout.leak), *light);
        } while (goes_on(descent));
        if (descent.rest > 0) add_share(*light, sample_grid<Light>(volume_, position), descent.rest);
    }

    /// As in a grid, each step runs over a group of queries. A set of bits lists those that the step applies to.
    void sample(std::span<const Vec3> positions, Light* light) const {
        for (std::size_t start = 0; start < positions.size(); start += group)
            sample_group(positions.subspan(start, std::min(group, positions.size() - start)), light + start);
    }

private:
    static constexpr std::size_t group = 64;

    void sample_group(std::span<const Vec3> positions, Light* light) const {
        std::array<Descent, group> descents;
        std::array<BrickQuery, group> queries;
        std::uint64_t active = 0;
        for (std::size_t i = 0; i < positions.size(); ++i) {
            active |= std::uint64_t{find_region(positions[i], descents[i])} << i;
            light[i] = {};
        }
        // Each step down the regions' trees starts the load that the next one needs.
        std::int32_t shift = table_.lattice.region_level;
        for_each_bit(active,
                     [&](int i) { prefetch(next_entry(descents[i], shift), descents[i].region->layout.leak.get()); });
        for (std::uint64_t in_tree = active; in_tree != 0; shift -= 2) {
            std::uint64_t deeper = 0, missed = 0;
            for_each_bit(in_tree, [&](int i) {
                const std::uint32_t entry = descents[i].brick = *next_entry(descents[i], shift);
                deeper |= std::uint64_t{BrickRegion::is_node(entry)} << i;
                missed |= std::uint64_t{entry == Brick::none} << i;
            });
            in_tree = deeper, active &= ~missed;
            for_each_bit(in_tree, [&](int i) { prefetch(next_entry(descents[i], shift - 2)); });
        }
        while (active != 0) {
            std::uint64_t listed = 0, with_extras = 0, next = 0;
            for_each_bit(active, [&](int i) { prefetch(&descents[i].region->bricks[descents[i].brick]); });
            for_each_bit(active, [&](int i) {
                enter_brick(descents[i], queries[i]);
                next |= std::uint64_t{goes_on(descents[i])} << i;
                fetch_cell(queries[i]);
            });
            for_each_bit(active, [&](int i) { listed |= std::uint64_t{guarded(queries[i])} << i; });
            for_each_bit(listed, [&](int i) { fetch_reaches(queries[i]); });
            for_each_bit(listed, [&](int i) { find_reaches(queries[i]); });
            for_each_bit(listed, [&](int i) {
                with_extras |= std::uint64_t{!queries[i].apply_reaches(*queries[i].region->layout.leak)} << i;
            });
            for_each_bit(active, [&](int i) { blend(queries[i], (with_extras >> i & 1) != 0, light[i]); });
            active = next;
        }

        std::array<Vec3, group> left;
        std::array<std::uint8_t, group> owners;
        std::size_t count = 0;
        for (std::size_t i = 0; i < positions.size(); ++i) {
            left[count] = positions[i];
            owners[count] = static_cast<std::uint8_t>(i);
            count += descents[i].rest > 0;
        }
        std::array<Light, group> coarse;
        sample_grid(volume_, std::span(left).first(count), coarse.data());
        for (std::size_t i = 0; i < count; ++i) add_share(light[owners[i]], coarse[i], descents[owners[i]].rest);
    }

    /// Returns whether a region that is loaded holds the point.
    bool find_region(const Vec3& position, Descent& descent) const {
        const BrickLattice& lattice = table_.lattice;
        const auto vector = [](const Vec3& v) { return Float4{v.x, v.y, v.z, 0.0f}; };
        const Float4 clamped =
            xsimd::min(at_least(vector(position), vector(lattice.bounds.min)), vector(lattice.bounds.max));
        const Float4 place = (clamped - vector(lattice.origin)) * (1 / lattice.spacing);
        const Float4 truncated = xsimd::to_float(xsimd::to_int(place));
        const Float4 whole = truncated - xsimd::select(truncated > place, Float4(1.0f), Float4(0.0f));
        descent.cell = xsimd::to_int(whole);
        descent.within = place - whole;
        descent.rest = 1;

        descent.brick = BrickRegion::node_bit;

        const Coordinates cell = descent.coordinates();
        const std::uint32_t slot =
            table_.slots[table_.index_of(BrickKey{0, cell}.above(lattice.region_level + Brick::cell_bits).at)];
        const BrickRegion* region = descent.region = slot == Brick::none ? nullptr : bricks_.regions[slot].get();
        if (region == nullptr) return false;
        prefetch(&region->bricks, &region->layout.leak, &region->light, &region->nodes);
        return true;
    }

    static const std::uint32_t* next_entry(const Descent& descent, std::int32_t shift) {
        return &descent.region->entry_below(descent.brick, descent.coordinates(), shift);
    }

    /// Returns whether a brick of the region holds the point.
    bool find_brick(Descent& descent) const {
        if (const LeakData* leak = descent.region->layout.leak.get()) prefetch(&leak->slots, &leak->reaches);
        descent.brick = descent.region->finest_brick(descent.coordinates(), table_.lattice.region_level);
        return descent.brick != Brick::none;
    }

    // In a large world each load misses the cache, and these start them as early as their addresses are known.

    /// All of it, since the cell is not known until its level has been loaded.
    [[gnu::always_inline]] static void fetch_brick(const Descent& descent) {
        const std::size_t first = std::size_t{descent.brick} * Brick::probes;
        const auto* probes = Probes(descent.region->light).probes + first;
        prefetch(&descent.region->bricks[descent.brick]);
        if (const LeakData* leak = descent.region->layout.leak.get()) {
            const std::uint8_t* slots = &leak->slots[first];
            prefetch(slots, slots + 64, slots + Brick::probes - 1, &leak->windows[first / LeakData::block_size]);
        }
        unrolled<8>([&](auto line) { prefetch(probes + 16 * line); });
    }

    [[gnu::always_inline]] static void fetch_cell(const BrickQuery& query) {
        const auto* low = Probes(query.region->light).probes + query.first;
        prefetch(low, low + brick_offsets[3], low + brick_offsets[4], low + brick_offsets[7]);
        if (const LeakData* leak = query.region->layout.leak.get()) {
            const std::uint8_t* slot = &leak->slots[query.first];
            prefetch(slot, slot + brick_offsets[7], &leak->windows[query.first / LeakData::block_size]);
        }
    }

    [[gnu::always_inline]] static void fetch_reaches(const BrickQuery& query) {
        const LeakData& leak = *query.region->layout.leak;
        prefetch(&leak.reach(query.first), &leak.reach(query.first + brick_offsets[3]),
                 &leak.reach(query.first + brick_offsets[4]), &leak.reach(query.first + brick_offsets[7]));
    }

    /// Starts `query` in the descent's brick, and moves the descent on to the next.
    void enter_brick(Descent& descent, BrickQuery& query) const {
        const Brick& brick = descent.region->bricks[descent.brick];
        const std::int32_t level = brick.key.level;
        const auto over_size = std::bit_cast<float>((127 - level) << 23);
        const Float4 local =
            (xsimd::to_float(descent.cell & Int4((Brick::cells << level) - 1)) + descent.within) * over_size;
        const Int4 cell = xsimd::to_int(xsimd::min(local, Float4(Brick::cells - 1.0f)));
        alignas(16) std::array<std::int32_t, 4> at;
        cell.store_aligned(at.data());
        query.first = descent.brick * Brick::probes + at[0] + Brick::side * (at[1] + Brick::side * at[2]);
        query.start(local - xsimd::to_float(cell));
        query.region = descent.region;
        query.sharpness = brick_sharpness * table_.lattice.sharpening(level);

        const unsigned faces = (lanes_below(local, Float4(Brick::fade_width)) & 7) |
                               (lanes_below(Float4(Brick::cells - Brick::fade_width), local) & 7) << 3;
        query.share = descent.rest * fade(brick.ends & near_sides[faces], local);
        descent.rest -= query.share;
        descent.brick = brick.parent;
    }

    /// Brick::fade(), given the `ends` that the point is near. It has no branch, which random points would mispredict.
    static float fade(std::uint32_t ends, const Float4& local) {
        // The neighbours that lie level with the brick along each axis.
        constexpr std::int32_t x = 0x2492492, y = 0xe07038, z = 0x3fe00;
        const Float4 to_faces = xsimd::min(local, Float4(Brick::cells) - local) * (1 / Brick::fade_width);
        // The last lane is for the corners.
        const Float4 to_edges = xsimd::max(xsimd::max(shuffled<1, 0, 0, 0>(to_faces), shuffled<2, 2, 1, 1>(to_faces)),
                                           shuffled<2, 2, 1, 2>(to_faces));
        const auto toward = [&](const Int4& sides, const Float4& distances) {
            const Float4 found = xsimd::to_float(sides & Int4(static_cast<std::int32_t>(ends)));
            return xsimd::select(found == Float4(0.0f), Float4(1.0f), distances);
        };
        const Float4 nearest = xsimd::min(toward(Int4{~x & y & z, x & ~y & z, x & y & ~z, 0}, to_faces),
                                          toward(Int4{x & ~y & ~z, ~x & y & ~z, ~x & ~y & z, ~(x | y | z)}, to_edges));
        return std::min(least_lane(nearest), 1.0f);
    }

    static bool goes_on(const Descent& descent) { return (descent.rest > 0) & (descent.brick != Brick::none); }

    static bool guarded(const BrickQuery& query) {
        const LeakData* leak = query.region->layout.leak.get();
        return leak != nullptr && (leak->slots[query.first] & LeakData::guarded) != 0;
    }

    void find_reaches(BrickQuery& query) const {
        corner_reaches_(*query.region->layout.leak, query.first, brick_offsets, query.fraction, query.sharpness,
                        query.reaches);
    }

    static void blend(const BrickQuery& query, bool has_extras, Light& sum) {
        const Probes probes(query.region->light);
        Light light;
        if (has_extras) [[unlikely]] {
            query.blend_with_extras(query.region->layout, probes, query.sharpness, light);
        } else {
            probes.blend(query.first, brick_offsets, query.weights, light);
        }
        add_share(sum, light, query.share);
    }

    const Volume& volume_;
    const Bricks& bricks_;
    const RegionTable& table_;
    CornerReachKernel corner_reaches_ = fastest_corner_reaches();
};

}  // namespace

template <class Light>
Light sample_bricks(const Volume& volume, const Vec3& position) noexcept {
    Light light;
    run_sampler<BrickSampler>(volume, volume.bricks->codebooks != nullptr, position, &light);
    return light;
}

template <class Light>
void sample_bricks(const Volume& volume, std::span<const Vec3> positions, Light* light) noexcept {
    run_sampler<BrickSampler>(volume, volume.bricks->codebooks != nullptr, positions, light);
}

template RadianceSh sample_bricks(const Volume&, const Vec3&) noexcept;
template ProbeLight sample_bricks(const Volume&, const Vec3&) noexcept;
template void sample_bricks(const Volume&, std::span<const Vec3>, RadianceSh*) noexcept;
template void sample_bricks(const Volume&, std::span<const Vec3>, ProbeLight*) noexcept;

}  // namespace libprobe::runtime
