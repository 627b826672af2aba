#include "core/volume.hpp"

#include "core/vector_math.hpp"

namespace libprobe {

RadianceSh sample_volume(const Volume& volume, const Vec3& position) noexcept {
    const ProbeWeights blend = probe_weights(volume.layout, position);
    RadianceSh sum;
    for (std::size_t i = 0; i < blend.count; ++i) {
        if (blend.weights[i] > 0) add_scaled(sum, volume.light[blend.probes[i]], blend.weights[i]);
    }
    return sum;
}

}  // namespace libprobe
