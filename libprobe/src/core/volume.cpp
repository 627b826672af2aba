#include "core/volume.hpp"

#include "core/bricks.hpp"
#include "core/vector_math.hpp"

namespace libprobe {

RadianceSh weighted_light(const VolumeLight& light, const ProbeWeights& blend) noexcept {
    RadianceSh sum;
    for (std::size_t i = 0; i < blend.count; ++i) {
        if (blend.weights[i] > 0) add_scaled(sum, light[blend.probes[i]], blend.weights[i]);
    }
    return sum;
}

RadianceSh sample_volume(const Volume& volume, const Vec3& position) noexcept {
    RadianceSh sum;
    const auto add_brick = [&](const BrickCell& cell) {
        const Bricks& bricks = *volume.bricks;
        add_scaled(sum, weighted_light(bricks.regions[cell.region]->light, probe_weights(bricks, cell)), cell.share);
    };
    const float rest = volume.bricks ? for_each_brick_cell(*volume.bricks, position, add_brick) : 1;
    if (rest > 0) add_scaled(sum, weighted_light(volume.light, probe_weights(volume.layout, position)), rest);
    return sum;
}

}  // namespace libprobe
