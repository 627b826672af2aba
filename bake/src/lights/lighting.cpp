#include "lights/lighting.hpp"

#include <algorithm>
#include <utility>

#include "lights/grouped_lighting.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {
namespace {

bool anything_emits(const Scene& scene, const Lighting& lighting) {
    const Sky& sky = lighting.sky;
    const auto shines = [](const Light& light) { return light.intensity * luminance(light.color) > 0; };
    return (sky.intensity > 0 && (sky.image || luminance(sky.color) > 0)) ||
           std::ranges::any_of(lighting.lights, shines) || (has_emitters(scene) && !scene.has_faint_emitters);
}

/// Darkness that was asked for is kept.
bool turns_light_off(const Settings& settings) {
    return !settings.default_daylight || settings.sky.intensity == 0 || !settings.lights.empty() ||
           settings.scene_lights.scale == 0;
}

}  // namespace

void Lighting::set_lights(std::vector<Light> with_any_directions) {
    lights = std::move(with_any_directions);
    for (Light& light : lights) {
        if (is_aimed(light)) light.direction = to_vec3(to_eigen(light.direction).stableNormalized());
        if (const auto kelvin = std::exchange(light.temperature, std::nullopt))
            light.color = light.color * temperature_color(*kelvin);
    }
}

std::vector<Vec3> Lighting::baked_lamp_positions() const {
    std::vector<Vec3> positions;
    for (const Light& light : lights) {
        if ((light.type == LightType::point || light.type == LightType::spot) && light.mode == LightMode::baked)
            positions.push_back(light.position);
    }
    std::ranges::sort(positions, {}, [](const Vec3& p) { return std::array{p.x, p.y, p.z}; });
    return positions;
}

bool has_emitters(const Scene& scene) {
    return std::ranges::any_of(scene.instances, [&](const Instance& instance) {
        return luminance(scene.materials[scene.meshes[instance.mesh].material].emission) > 0;
    });
}

Lighting gather_lighting(const Scene& scene, const Settings& settings) {
    const GroupedLighting grouped = group_lighting(scene, settings);
    Lighting lighting = grouped.mix(grouped.default_weights());
    if (grouped.groups.empty() && !anything_emits(scene, lighting) && !turns_light_off(settings)) {
        const Light sun{
            .type = LightType::directional, .color{1, 0.95f, 0.85f}, .intensity = 10, .direction{-0.4f, -0.85f, -0.3f}};
        lighting = {{.color{0.6f, 0.8f, 1.2f}}, {sun}, true, {}, settings.bounce};
        lighting.set_lights(lighting.lights);
    }
    return lighting;
}

}  // namespace libprobe::bake
