#include "receiver/occlusion.hpp"

#include "lights/lamps.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {

Occlusion::Occlusion(const World& world) : geometry_(world.geometry()) {
    std::ranges::copy_if(world.lighting().lights, std::back_inserter(lights_),
                         [](const Light& light) { return light.occlusion_channel.has_value(); });
}

Eigen::Array4f Occlusion::at(const Vector3& point, std::uint32_t samples) const {
    const auto lux_of = [&](const Light& light) { return mean(sample_punctual(light, point, {0.5f, 0.5f}).light); };
    Eigen::Array4f all = Eigen::Array4f::Zero(), counted = all, seen = all;
    for (const Light& light : lights_) all[light.occlusion_channel.value_or(0)] += lux_of(light);
    const std::uint64_t seed =
        mix_seed(std::bit_cast<std::uint32_t>(point.x() + 3 * point.y()), std::bit_cast<std::uint32_t>(point.z()));
    for (const Light& light : lights_) {
        const std::uint32_t channel = light.occlusion_channel.value_or(0);
        const float lux = lux_of(light);
        // Less could not change a byte.
        if (!(lux > all[channel] / (255 * static_cast<float>(lights_.size())))) continue;
        counted[channel] += lux;
        const std::uint32_t rays = light.radius > 0 || light.angular_diameter > 0 ? samples : 1;
        for (std::uint32_t i = 0; i < rays; ++i) {
            const LightSample sample = sample_punctual(light, point, Sampler(seed, i).next_2d());
            seen[channel] += lux / rays * mean(transmittance(geometry_, {point, sample.direction, sample.distance}));
        }
    }
    return (counted > 0).select(seen / counted, 1);
}

std::uint32_t pack_occlusion(const Eigen::Array4f& shares) {
    const Eigen::Array<std::uint32_t, 4, 1> bytes = (255 * shares.max(0).min(1)).round().cast<std::uint32_t>();
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
}

}  // namespace libprobe::bake
