#include "bricks/level_light.hpp"

namespace libprobe::bake {

LevelLight::LevelLight(const BrickStore& store, const BrickPlan& plan, const Volume& grid, const BrickKey& key)
    : lattice_(plan.lattice), grid_(grid), key_(key) {
    if (key.level <= plan.top_level) brick_ = store.region(lattice_, {{key}});
}

RadianceSh LevelLight::at(const Vec3& position) const {
    if (!brick_) return sample_volume(grid_, position);
    const Vector3 local = to_eigen(position - lattice_.grid(key_).bounds.min) / lattice_.spacing_at(key_.level);
    const CellPoint point = brick_cell_point(0, to_vec3(local.cwiseMax(0).cwiseMin(Brick::cells)));
    return weighted_light(brick_->light, probe_weights(brick_->layout, point, lattice_.sharpening(key_.level)));
}

}  // namespace libprobe::bake
