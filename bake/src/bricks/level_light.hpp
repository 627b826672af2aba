#pragma once

#include "bricks/brick_store.hpp"
#include "plan/brick_plan.hpp"

namespace libprobe::bake {

/// The light that one brick of a store gives by itself, with no fade. Above the coarsest bricks, that of the grid.
class LevelLight {
public:
    LevelLight(const BrickStore& store, const BrickPlan& plan, const Volume& grid, const BrickKey& key);

    [[nodiscard]] RadianceSh at(const Vec3& position) const;

private:
    const BrickLattice& lattice_;
    const Volume& grid_;
    BrickKey key_;
    std::optional<BrickRegion> brick_;
};

}  // namespace libprobe::bake
