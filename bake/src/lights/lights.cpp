#include "lights/lights.hpp"

namespace libprobe::bake {

Lights::Lights(const Geometry& geometry, const Lighting& lighting)
    : geometry_(geometry), emitter_tints_(lighting.emitter_tints) {
    set_sky(lighting.sky);
    set_punctual(lighting.lights);
}

void Lights::set_sky(const Sky& sky) {
    for_surfaces.sky = for_probes.sky = std::make_shared<SkyLight>(sky);
}

void Lights::set_punctual(std::span<const Light> lights) {
    for_surfaces.suns.clear();
    for_probes.suns.clear();
    std::vector<Light> lamps;
    for (const Light& light : lights) {
        const bool is_sun = light.type == LightType::directional;
        (is_sun ? for_surfaces.suns : lamps).push_back(light);
        if (is_sun && light.mode == LightMode::baked) for_probes.suns.push_back(light);
    }
    if (for_surfaces.lamps && lamps == lamps_) return;  // A sun that moves leaves the trees alone.
    lamps_ = std::move(lamps);
    rebuild_lamps();
}

void Lights::rebuild_lamps() {
    for_surfaces.lamps = for_probes.lamps = std::make_shared<Lamps>(geometry_, lamps_, emitter_tints_);
    std::vector<Light> baked = lamps_;
    if (std::erase_if(baked, [](const Light& lamp) { return lamp.mode != LightMode::baked; }) > 0) {
        for_probes.lamps = std::make_shared<Lamps>(geometry_, baked, emitter_tints_);
    }
}

}  // namespace libprobe::bake
