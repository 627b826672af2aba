#pragma once

#include <functional>
#include <map>
#include <set>

#include "core/packed_region.hpp"
#include "core/random_volume.hpp"
#include "core/volume_border.hpp"

namespace libprobe::test {

struct BrickRecipe {
    int top_level = 2;  ///< Level 0 has a spacing of 1/8 m, and a region is one brick of this level.
    bool guarded = false;
    std::function<RadianceSh(const Vec3&)> light;  ///< For a volume of floats. Unset: its own probes, at random.
};

/// Chains of bricks round random points, each down to a random level.
inline std::set<BrickKey> random_brick_keys(std::mt19937& random, const BrickLattice& lattice) {
    std::set<BrickKey> keys;
    for (int tries = 0; tries < 24; ++tries) {
        const Vec3 point = point_in(random, lattice.bounds);
        for (auto level = static_cast<int>(random() % (lattice.region_level + 1)); level <= lattice.region_level;
             ++level)
            keys.insert(lattice.brick_at(point, level));
    }
    return keys;
}

inline Volume with_random_bricks(std::mt19937& random, Volume volume, const BrickRecipe& recipe = {}) {
    const BrickLattice lattice{volume.layout.grid.bounds, {0.19f, -0.03f, 0.19f}, 0.125f, recipe.top_level};
    const std::set<BrickKey> keys = random_brick_keys(random, lattice);
    std::map<BrickKey, PackedRegion> packed;
    for (const BrickKey& key : keys) {
        Brick& brick = packed[key.above(recipe.top_level - key.level)].bricks.emplace_back(Brick{key});
        for (int side = 0; side < Brick::sides; ++side)
            brick.ends |= unsigned{!keys.contains(key.beside(side))} << side;
    }

    std::map<BrickKey, std::size_t> sources;  // So that regions agree on the light of the probes that they share.
    std::vector<BrickKey> region_keys;
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (auto& [key, region] : packed) {
        region.light = volume.light.blank();
        const std::vector<std::uint32_t> numbers = number_probes(region.bricks);
        for (std::uint32_t i = 0; i < numbers.size(); ++i) {
            if (numbers[i] < region.probes.size()) continue;
            const BrickKey probe = Brick::probe_key(region.bricks[i / Brick::probes].key, i % Brick::probes);
            region.light.append(volume.light, sources.emplace(probe, random() % volume.light.size()).first->second);
            if (recipe.light) region.light.floats.back() = recipe.light(lattice.position(probe));
            PackedRegion::Probe& entry = region.probes.emplace_back();
            if (!recipe.guarded || random() % 2 == 0) continue;
            // Reaches that were seen a little and a long way back, as well as new ones.
            const Reach seen = region.probes[random() % region.probes.size()].reach;
            entry = {{random() % 5 == 0 ? Reach::nowhere() : random() % 2 ? seen : random_reach(random)}};
            if (random() % 4 == 0) entry.steps = {10, -20, 30};
            entry.extras = random() % 4 == 0 ? 1 + random() % 2 : 0;
            for (int extra = 0; extra < entry.extras; ++extra)
                region.extras.push_back({random_reach(random), {5, 6, 7}});
        }
        for (std::size_t i = 0; i < region.extras.size(); ++i)
            region.light.append(volume.light, random() % volume.light.size());
        region_keys.push_back(key);
        regions.push_back(std::make_shared<BrickRegion>(RegionUnpacker(lattice, region, numbers).finish()));
    }
    volume.bricks = std::make_shared<Bricks>(std::make_shared<RegionTable>(lattice, region_keys), regions);
    return volume;
}

/// A third of its points are open, and the others meet a wall within a metre.
inline Volume with_random_border(std::mt19937& random, Volume volume) {
    VolumeBorder border{.counts{3, 2, 4}};
    while (border.distances.size() < border.face_start(6))
        border.distances.push_back(random() % 3 == 0 ? VolumeBorder::open : random() % 100);
    volume.border = std::make_shared<VolumeBorder>(border);
    return volume;
}

}  // namespace libprobe::test
