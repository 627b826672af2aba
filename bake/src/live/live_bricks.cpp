#include "live/live_bricks.hpp"

#include "bricks/brick_guard.hpp"
#include "encode/fill.hpp"
#include "io/fail.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t bricks_per_pause = 8;

}  // namespace

LiveBricks::LiveBricks(std::shared_ptr<const Bricks> baked, LiveSites& sites)
    : published_(std::move(baked)),
      first_(static_cast<std::uint32_t>(sites.guards.size())),
      changes_(published_->regions.size()) {
    for (const auto& region : published_->regions) {
        if (!region) fail("a live baker cannot start from a stream that lacks regions. Load the whole file.");
        for (std::uint32_t b = 0; b < region->bricks.size(); ++b) {
            const BrickKey& brick = region->bricks[b].key;
            const std::size_t known = keys_.size();
            numbers_.add(brick, [&](const BrickKey& probe) {
                keys_.push_back(probe);
                return ProbeEntries{};
            });
            sites.resize(first_ + keys_.size());
            const BrickStore::Ids& ids = numbers_.bricks().at(brick);
            for (std::uint32_t i = 0; i < Brick::probes; ++i) {
                if (ids[i] >= known)
                    sites.take(first_ + ids[i], region->layout, region->light, b * Brick::probes + i,
                               lattice().sharpening(brick.level));
            }
        }
    }
}

Vec3 LiveBricks::position(std::uint32_t probe, const std::array<std::int8_t, 3>& steps) const {
    return steps == Displacement{}.steps ? lattice().position(key_of(probe)) : site_of(lattice(), key_of(probe), steps);
}

void LiveBricks::for_each_near(const Bounds& region, float cells, const Visit& visit) const {
    if (region.isEmpty()) return;
    const Bounds domain = to_eigen(lattice().bounds);
    const auto clamped = [&](const Vector3& point) -> Vector3 {
        return point.cwiseMax(domain.min()).cwiseMin(domain.max());
    };
    for (const auto& [brick, ids] : numbers_.bricks()) {
        const Vector3 margin = Vector3::Constant(cells * lattice().spacing_at(brick.level));
        const Bounds near(clamped(region.min()) - margin, clamped(region.max()) + margin);
        const Bounds box = to_eigen(lattice().grid(brick).bounds);
        if (!near.intersects(box)) continue;
        for (const std::uint32_t id : ids) {
            if (near.contains(box) || near.contains(to_eigen(lattice().position(keys_[id])))) visit(first_ + id);
        }
    }
}

void LiveBricks::for_each_neighbour(std::uint32_t probe, const Visit& visit) const {
    for (int side = 0; side < Brick::sides; ++side) {
        if (const std::uint32_t id = numbers_.find_probe(key_of(probe).beside(side)); id != Brick::none)
            visit(first_ + id);
    }
}

GuardedProbe LiveBricks::guard(const Space& space, std::uint32_t probe) const {
    return guard_brick_probe(space, lattice(), key_of(probe));
}

GuardedExtras LiveBricks::find_extras(const Space& space, const LiveSites& sites, std::uint32_t probe) const {
    // No query reads the cells beyond the bricks, so they may as well count as lit.
    return find_brick_extras(space, lattice(), key_of(probe), [&](const BrickKey& key) {
        const std::uint32_t id = numbers_.find_probe(key);
        return id == Brick::none ? GuardedProbe{} : sites.guards[first_ + id];
    });
}

void LiveBricks::note(std::uint32_t probe, Change change) {
    const RegionTable& table = *published_->table;
    any_holder(key_of(probe), [&](const BrickKey& brick, std::uint32_t) {
        if (numbers_.bricks().contains(brick)) {
            Change& noted = changes_[table.slots[table.index_of(brick.above(lattice().region_level - brick.level).at)]];
            noted = std::max(noted, change);
        }
        return false;
    });
}

Stages LiveBricks::lay_out(const LiveSites& sites, BrickRegion& region) const {
    PackedRegion packed{.bricks = region.bricks};
    const std::vector<std::uint32_t> numbers = number_probes(packed.bricks);
    for (std::size_t b = 0, next = 0; b < packed.bricks.size(); ++b) {
        if (b % bricks_per_pause == 0) co_yield Stages::pause();
        for (const std::uint32_t id : numbers_.bricks().at(packed.bricks[b].key)) {
            if (numbers[next++] < packed.probes.size()) continue;
            const ProbeEntries entries = to_entries(sites.guards[first_ + id], sites.extras[first_ + id]);
            packed.probes.push_back(entries.all()[0]);
            for (const ProbeGuard& extra : entries.all().subspan(1)) packed.extras.push_back(extra);
        }
    }
    // The light comes later, and packed probes are the cheapest to stand in for it.
    packed.light.codebooks = std::make_shared<Codebooks>();
    packed.light.words.resize(packed.probes.size() + packed.extras.size());
    RegionUnpacker unpacker(lattice(), packed, numbers);
    for (std::size_t b = 0; unpacker.add_brick(); ++b) {
        if (b % bricks_per_pause == 0) co_yield Stages::pause();
    }
    region = unpacker.finish();
}

Stages LiveBricks::light_up(LiveSites& sites, BrickRegion& region) const {
    VolumeLight& light = region.light = {.has_band2 = sites.has_band2};
    light.reserve(region.layout.probe_count());
    VolumeLight own = VolumeLight::black(Brick::probes, sites.has_band2);
    std::vector<ProbeLight> extra_light;
    for (std::size_t b = 0; b < region.bricks.size(); ++b) {
        if (b % bricks_per_pause == 0) co_yield Stages::pause();
        std::bitset<Brick::probes> buried;
        for (std::size_t i = 0; const std::uint32_t id : numbers_.bricks().at(region.bricks[b].key)) {
            const std::uint32_t probe = first_ + id;
            buried[i] = sites.guards[probe].kind == SiteKind::buried;
            own.set(i++, sites.light[probe]);
            for (std::uint32_t site = 1; site <= sites.extras[probe].count; ++site)
                extra_light.push_back(sites.light_at(probe, site));
        }
        fill_brick(buried, own);
        for (std::size_t i = 0; i < Brick::probes; ++i) light.append(own, i);
    }
    for (const ProbeLight& extra : extra_light) light.append(extra);
}

Stages LiveBricks::publish(LiveSites& sites) {
    if (std::ranges::all_of(changes_, [](Change change) { return change == Change::none; })) co_return;
    std::vector<std::shared_ptr<const BrickRegion>> regions = published_->regions;
    for (std::size_t slot = 0; slot < regions.size(); ++slot) {
        // The regions of a volume are all packed, or all floats.
        if (changes_[slot] == Change::none && !published_->codebooks) continue;
        const auto region = std::make_shared<BrickRegion>();
        region->bricks = regions[slot]->bricks;
        region->layout = regions[slot]->layout;
        region->nodes = regions[slot]->nodes;
        if (changes_[slot] == Change::layout) co_yield lay_out(sites, *region);
        co_yield light_up(sites, *region);
        regions[slot] = region;
    }
    std::ranges::fill(changes_, Change::none);
    published_ = std::make_shared<Bricks>(published_->table, std::move(regions));
}

}  // namespace libprobe::bake
