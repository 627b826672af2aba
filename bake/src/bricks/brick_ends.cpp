#include "bricks/brick_ends.hpp"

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

}  // namespace

std::vector<Brick> bricks_with_ends(const BrickStore& store, const BrickPlan& plan, const Space& space,
                                    Scheduler& scheduler) {
    std::vector<Brick> bricks;
    std::vector<BrickKey> missing;
    for (const auto& [key, ids] : store.bricks()) {
        bricks.push_back({key});
        for (int side = 0; side < Brick::sides; ++side) {
            if (!store.bricks().contains(key.beside(side))) missing.push_back(key.beside(side));
        }
    }
    std::ranges::sort(bricks, std::less(), &Brick::key);
    std::ranges::sort(missing, std::less());
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());

    constexpr std::size_t blocks_per_task = 64;
    const auto is_open = map_items(scheduler, "refining", missing.size(), blocks_per_task, [&](std::size_t i) {
        return std::uint8_t{has_free_space(space, plan.box_of(missing[i]))};
    });
    for (Brick& brick : bricks) {
        for (int side = 0; side < Brick::sides; ++side) {
            const auto found = std::ranges::lower_bound(missing, brick.key.beside(side), std::less());
            if (found != missing.end() && *found == brick.key.beside(side))
                brick.ends |= std::uint32_t{is_open[found - missing.begin()]} << side;
        }
    }
    return bricks;
}

}  // namespace libprobe::bake
