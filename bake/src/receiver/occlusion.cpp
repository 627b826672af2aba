#include "receiver/occlusion.hpp"

#include "lights/lamps.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {

Shadowmasks::Shadowmasks(const World& world, const GroupedLighting& grouped) : grouped_(grouped) {
    std::vector<std::vector<Light>> lights;
    for (std::size_t i = 0; i < world.lighting().lights.size(); ++i) {
        Light light = world.lighting().lights[i];
        if (!light.occlusion_channel) continue;
        std::size_t plane = 0;
        if (const std::optional<SunPath>& path = grouped.sun_path;
            path && grouped.light_sources[i] - path->first_group < path->steps) {
            const std::uint32_t sun = grouped.light_sources[i] - path->first_group;
            sun_channel_ = std::exchange(light.occlusion_channel, sun % SunMasks::suns_per_plane);
            plane = 1 + sun / SunMasks::suns_per_plane;
        }
        lights.resize(std::max(lights.size(), plane + 1));
        lights[plane].push_back(light);
    }
    for (std::vector<Light>& some : lights) planes_.emplace_back(world.geometry(), std::move(some));
}

std::optional<SunMasks> Shadowmasks::join(std::vector<std::vector<std::uint32_t>> words,
                                          std::vector<std::uint32_t>& occlusion) const {
    occlusion = std::move(words[0]);
    if (!sun_channel_ || !grouped_.sun_path) return std::nullopt;
    words.erase(words.begin());
    SunMasks masks{*sun_channel_, std::move(words)};
    masks.mix(*grouped_.sun_path, grouped_.default_weights(), 0, occlusion.size(), occlusion);
    return masks;
}

Eigen::Array4f Occlusion::at(const Vector3& point, std::uint32_t samples) const {
    const auto lux_of = [&](Light light) {
        light.shape = AreaShape::rectangle;  // One sample may miss a disc.
        return mean(sample_punctual(light, point, {0.5f, 0.5f}).light);
    };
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
        const std::uint32_t rays =
            light.radius > 0 || light.angular_diameter > 0 || light.type == LightType::area ? samples : 1;
        float sent = 0, arrived = 0;
        for (std::uint32_t i = 0; i < rays; ++i) {
            const LightSample sample = sample_punctual(light, point, Sampler(seed, i).next_2d());
            const float weight = mean(sample.light);
            if (!(weight > 0)) continue;
            sent += weight;
            arrived += weight * mean(transmittance(geometry_, {point, sample.direction, sample.distance}));
        }
        seen[channel] += sent > 0 ? lux * (arrived / sent) : lux;
    }
    return (counted > 0).select(seen / counted, 1);
}

std::uint32_t pack_occlusion(const Eigen::Array4f& shares) {
    const Eigen::Array<std::uint32_t, 4, 1> bytes = (255 * shares.max(0).min(1)).round().cast<std::uint32_t>();
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24;
}

}  // namespace libprobe::bake
