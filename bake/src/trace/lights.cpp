#include "trace/lights.hpp"

namespace libprobe::bake {

Lights::Lights(const Geometry& geometry, const Lighting& lighting) {
    std::vector<Light> lamps, baked_lamps;
    for (const Light& light : lighting.lights) {
        const bool is_sun = light.type == LightType::directional;
        (is_sun ? for_surfaces.suns : lamps).push_back(light);
        if (light.mode == LightMode::baked) (is_sun ? for_probes.suns : baked_lamps).push_back(light);
    }
    for_surfaces.sky = for_probes.sky = std::make_shared<SkyLight>(lighting.sky);
    for_surfaces.lamps = for_probes.lamps = std::make_shared<Lamps>(geometry, lamps);
    if (baked_lamps.size() < lamps.size()) for_probes.lamps = std::make_shared<Lamps>(geometry, baked_lamps);
}

}  // namespace libprobe::bake
