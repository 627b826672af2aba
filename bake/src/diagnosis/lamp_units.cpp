// Blender's lamps are in doubt only beside light that matters, and that is plainly in the units which Blender shows.

#include "diagnosis/examination.hpp"
#include "gltf/blender.hpp"
#include "lights/lamps.hpp"
#include "lights/sky_light.hpp"

namespace libprobe::bake {
namespace {

constexpr auto lamp_boost = static_cast<float>(gltf::blender_lumens_per_watt);
/// Lux. In Blender a world gives about 3 and a sun up to 10, and real daylight gives thousands.
constexpr float real_daylight = 300;

float sky_lux(const Sky& sky) {
    return pi * SkyLight(sky).mean_radiance();
}

float strength_of(const Light& light) {
    return light.intensity * luminance(plain_stand_in(light).color);
}

/// The brightest of each kind.
struct Strengths {
    float daylight = 0;  ///< Lux, of a sun or a sky.
    float lamp = 0;      ///< Candela.

    void add(const Light& light) {
        float& own = light.type == LightType::directional ? daylight : lamp;
        own = std::max(own, strength_of(light));
    }
};

/// Null if there is none.
const char* light_in_other_units(const Examination& level) {
    const GroupedLighting& all = level.plan.grouped;
    Strengths exported, given{sky_lux(all.sky)};
    for (const LightGroup& group : all.groups) given.daylight = std::max(given.daylight, sky_lux(group.sky));
    for (std::size_t i = 0; i < all.lights.size(); ++i)
        (i < level.scene.lights.size() ? exported : given).add(all.lights[i]);
    if (exported.daylight + exported.lamp == 0 || given.daylight >= real_daylight) return nullptr;
    if (given.daylight > 0) return "the daylight of the settings";

    // A lamp is in the units in which it is nearer to the others.
    const float halfway = std::sqrt(lamp_boost);
    if (given.lamp > 0)
        return given.lamp * halfway < std::max(exported.lamp, exported.daylight) ? "the lights of the settings"
                                                                                 : nullptr;

    // Emitters count if they would give a tenth of the light in Blender, and give under a hundredth here.
    const Vector3 size = level.geometry.bounds().sizes();
    double flux = exported.daylight * size.x() * size.z();
    for (const Light& light : level.scene.lights)
        flux += light.type == LightType::directional ? 0 : 4 * pi * strength_of(light);
    const double share = emitted_flux(level.geometry) / flux;
    return share * lamp_boost > 0.1 && share < 0.01 ? "its emissive materials" : nullptr;
}

}  // namespace

std::optional<Warning> check_lamp_units(const Examination& level) {
    const SceneLights& rule = level.settings.scene_lights;
    if (!level.scene.has_blender_lamps || rule.is_scale_given || rule.scale != 1) return std::nullopt;
    const char* other = light_in_other_units(level);
    if (other == nullptr) return std::nullopt;
    return make_warning("blender-units", "scene_lights.scale",
                        "Blender's default lighting mode, Standard, exports lamps 683 times too strong beside {}. To "
                        "match Cycles, add \"scene_lights\": {{\"scale\": {:.6f}}} to the settings, or export with the "
                        "lighting mode Unitless. A scale of 1 keeps the lamps as they are.",
                        other, 1 / lamp_boost);
}

}  // namespace libprobe::bake
