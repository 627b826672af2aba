#include "bricks/brick_ends.hpp"

#include <map>

#include "bricks/level_light.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// Looks at the middle of the box, and just inside its faces, edges and corners.
bool has_free_space(const Space& space, const Bounds& box) {
    if (box.isEmpty()) return false;
    constexpr std::array shares{0.5f, 0.01f, 0.99f};
    for (std::size_t i = 0; i < 27; ++i) {
        const Vector3 share(shares[i % 3], shares[i / 9], shares[i / 3 % 3]);
        const Survey survey(space, box.min() + share.cwiseProduct(box.sizes()));
        if (!survey.behind_scenery() && !survey.buried()) return true;
    }
    return false;
}

/// Weighs the harm of a brick's fades against that of the seams which they hide.
class FadeJudge {
public:
    /// `coarser` holds the grid and all bricks above the level of `key`.
    FadeJudge(const BrickStore& store, const BrickPlan& plan, const Volume& coarser, const Space& space,
              const BrickKey& key)
        : space_(space),
          coarser_(coarser),
          bounds_(to_eigen(plan.lattice.bounds)),
          corner_(to_eigen(plan.lattice.grid(key).bounds.min)),
          spacing_(plan.lattice.spacing_at(key.level)),
          own_(store, plan, coarser, key) {}

    /// Looks along short lines across the fade toward `side`.
    [[nodiscard]] bool would_leak(int side) const {
        constexpr int steps = 8;
        const Eigen::Array3i way(side % 3 - 1, side / 3 % 3 - 1, side / 9 - 1);
        const Eigen::Array3i counts = (way == 0).select(steps, Eigen::Array3i::Ones());
        const Vector3 across = way.cast<float>().matrix() * (Brick::fade_width * spacing_), hair = across / 64;
        float leak = 0, seam = 0;
        for (int i = 0; i < counts.prod(); ++i) {
            const Eigen::Array3i step(i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]);
            const Eigen::Array3f share =
                (way == 0).select((step.cast<float>() + 0.5f) / steps, (way.cast<float>() + 1) / 2);
            const Vector3 border = corner_ + share.matrix() * (Brick::cells * spacing_), inner = border - across;
            const float deep = difference(inner, inner), near = difference(border - hair, border - hair);
            const float jump = difference(border - hair, border + hair);
            if (harm(std::max({deep, near, jump})) == 0) continue;
            if (space_.blocked(inner, border)) {
                leak += harm(deep) * is_free(inner);
            } else {
                seam += harm(jump) * is_free(border);
                // The coarser light breaks off at the border itself, as it does in a cell that no probe reaches.
                if (std::min(1.0f, near) > 2 * jump) leak += harm(near) * is_free(border);
            }
        }
        return leak > seam;
    }

private:
    /// Between the brick's light and the coarser.
    [[nodiscard]] float difference(const Vector3& own, const Vector3& coarse) const {
        return bounds_.contains(own) ? probe_error(sample_volume(coarser_, to_vec3(coarse)), own_.at(to_vec3(own))) : 0;
    }

    /// None where interpolation can explain the difference.
    [[nodiscard]] static float harm(float difference) {
        constexpr float usual_difference = 0.2f;
        return difference > usual_difference ? std::min(1.0f, difference * difference) : 0;
    }

    [[nodiscard]] float is_free(const Vector3& point) const { return Survey(space_, point).is_free() ? 1 : 0; }

    const Space& space_;
    const Volume& coarser_;
    Bounds bounds_;
    Vector3 corner_;
    float spacing_;
    LevelLight own_;
};

/// The missing neighbours of the bricks that are not `known`, into which something could move, sorted.
std::vector<BrickKey> open_neighbours(const BrickStore& store, const BrickPlan& plan, const Space& space,
                                      const KeyMap<std::uint32_t>& known, Scheduler& scheduler) {
    std::vector<BrickKey> missing, open;
    for (const auto& [key, ids] : store.bricks()) {
        if (known.contains(key)) continue;
        for (int side = 0; side < Brick::sides; ++side) {
            if (!store.bricks().contains(key.beside(side))) missing.push_back(key.beside(side));
        }
    }
    std::ranges::sort(missing, std::less());
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());

    constexpr std::size_t blocks_per_task = 64;
    const auto is_open = map_items(scheduler, refine_stage, missing.size(), blocks_per_task, [&](std::size_t i) {
        return std::uint8_t{has_free_space(space, plan.box_of(missing[i]))};
    });
    for (std::size_t i = 0; i < missing.size(); ++i) {
        if (is_open[i] != 0) open.push_back(missing[i]);
    }
    return open;
}

std::shared_ptr<const Bricks> by_region(const BrickStore& store, const BrickLattice& lattice,
                                        std::span<const Brick> bricks) {
    std::map<BrickKey, std::vector<Brick>> groups;
    for (const Brick& brick : bricks) groups[brick.key.above(lattice.region_level - brick.key.level)].push_back(brick);
    std::vector<BrickKey> keys;
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (auto& [key, own] : groups) {
        keys.push_back(key);
        regions.push_back(std::make_shared<BrickRegion>(store.region(lattice, std::move(own))));
    }
    return std::make_shared<Bricks>(std::make_shared<RegionTable>(lattice, std::move(keys)), std::move(regions));
}

}  // namespace

std::shared_ptr<const Bricks> join_bricks(const BrickStore& store, const BrickPlan& plan, const Volume& grid,
                                          const Space& space, Scheduler& scheduler,
                                          const KeyMap<std::uint32_t>& known) {
    const std::vector<BrickKey> open = open_neighbours(store, plan, space, known, scheduler);
    std::vector<Brick> bricks;
    for (const auto& [key, ids] : store.bricks()) bricks.push_back({key});
    std::ranges::sort(bricks, std::less(), &Brick::key);

    // From coarse to fine, as a brick fades into what the coarser ones give with their own fades.
    Volume joined = grid;
    for (auto first = bricks.begin(); first != bricks.end();) {
        const std::span level(
            first, std::find_if(first, bricks.end(), [&](const Brick& b) { return b.key.level != first->key.level; }));
        constexpr std::size_t bricks_per_task = 16;
        const auto ends = map_items(scheduler, refine_stage, level.size(), bricks_per_task, [&](std::size_t i) {
            if (const auto old = known.find(level[i].key); old != known.end()) return old->second;
            const FadeJudge judge(store, plan, joined, space, level[i].key);
            std::uint32_t bits = 0;
            for (int side = 0; side < Brick::sides; ++side) {
                if (std::ranges::binary_search(open, level[i].key.beside(side), std::less()) && !judge.would_leak(side))
                    bits |= 1U << side;
            }
            return bits;
        });
        for (const std::uint32_t bits : ends) (first++)->ends = bits;
        joined.bricks.reset();
        joined.bricks = by_region(store, plan.lattice, {bricks.begin(), first});
    }
    return joined.bricks;
}

}  // namespace libprobe::bake
