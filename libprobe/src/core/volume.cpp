#include "core/volume.hpp"

#include "core/bricks.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe {

ProbeLight weighted_light(const VolumeLight& light, const ProbeWeights& blend) noexcept {
    ProbeLight sum;
    for (std::size_t i = 0; i < blend.count; ++i) {
        if (blend.weights[i] > 0) add_scaled(sum, light[blend.probes[i]], blend.weights[i]);
    }
    return sum;
}

ProbeLight sample_volume(const Volume& volume, const Vec3& position) noexcept {
    ProbeLight sum;
    for_each_blend(volume, position, [&](const VolumeLight& light, const ProbeWeights& blend, float share) {
        add_scaled(sum, weighted_light(light, blend), share);
    });
    return sum;
}

}  // namespace libprobe
