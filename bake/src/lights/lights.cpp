#include "lights/lights.hpp"

namespace libprobe::bake {

Lights::Lights(const Geometry& geometry, const Lighting& lighting)
    : geometry_(geometry), emitter_tints_(lighting.emitter_tints), bounce_(lighting.bounce) {
    set_sky(lighting.sky);
    set_punctual(lighting.lights);
}

void Lights::set_sky(const Sky& sky) {
    as_given.sky = for_surfaces.sky = for_probes.sky = std::make_shared<SkyLight>(sky);
    if (bounce_ != 1)
        for_surfaces.sky = std::make_shared<SkyLight>(Sky{sky.color, sky.image, sky.intensity * bounce_, sky.rotation});
}

void Lights::set_punctual(std::span<const Light> lights) {
    as_given.suns.clear();
    for_probes.suns.clear();
    std::vector<Light> lamps;
    for (const Light& light : lights) {
        const bool is_sun = light.type == LightType::directional;
        (is_sun ? as_given.suns : lamps).push_back(light);
        if (is_sun && light.mode == LightMode::baked) for_probes.suns.push_back(light);
    }
    for_surfaces.suns = as_given.suns;
    for (Light& sun : for_surfaces.suns) sun.intensity *= sun.bounce * bounce_;
    if (as_given.lamps && lamps == lamps_) return;  // A sun that moves leaves the trees alone.
    lamps_ = std::move(lamps);
    rebuild_lamps();
}

void Lights::rebuild_lamps() {
    as_given.lamps = for_surfaces.lamps = for_probes.lamps = std::make_shared<Lamps>(geometry_, lamps_, emitter_tints_);
    std::vector<Light> baked = lamps_, bounced = lamps_;
    if (std::erase_if(baked, [](const Light& lamp) { return lamp.mode != LightMode::baked; }) > 0) {
        for_probes.lamps = std::make_shared<Lamps>(geometry_, baked, emitter_tints_);
    }
    for (Light& lamp : bounced) lamp.intensity *= lamp.bounce * bounce_;
    if (bounce_ == 1 && bounced == lamps_) return;
    std::vector<Rgb> tints = emitter_tints_;
    tints.resize(geometry_.scene().instances.size(), {1, 1, 1});
    for (Rgb& tint : tints) tint = tint * bounce_;
    for_surfaces.lamps = std::make_shared<Lamps>(geometry_, bounced, tints);
}

}  // namespace libprobe::bake
