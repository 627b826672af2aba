#include "gltf/blender.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/vector_math.hpp"

namespace libprobe::bake::gltf {
namespace {

constexpr double lumens_per_watt = 683;
/// cd/m^2. A Blender world is about 1, so a sky this bright was given in the lamps' own units.
constexpr float photometric_sky = 100;

/// With three significant digits at most, as a person would type it.
bool is_round_number(double value) {
    if (!(value > 0)) return false;
    const double digits = value / std::pow(10.0, std::floor(std::log10(value)) - 2);
    return std::abs(digits - std::round(digits)) < 2e-4;
}

/// The Unitless mode writes a sun's strength, or a lamp's watts / 4 pi. If that reading gives a round number and the
/// default mode's does not, the author chose Unitless and needs no warning.
bool looks_unitless(const Light& light) {
    const double typed = light.intensity * (light.type == LightType::directional ? 1 : 4 * std::numbers::pi);
    return is_round_number(typed) && !is_round_number(typed / lumens_per_watt);
}

}  // namespace

std::optional<std::string> blender_units_warning(std::string_view generator, const Scene& scene,
                                                 const Settings& settings) {
    const bool from_blender = generator.find("Blender") != std::string_view::npos;
    if (!from_blender || scene.lights.empty() || settings.scene_lights.scale != 1 ||
        std::ranges::any_of(scene.lights, looks_unitless)) {
        return std::nullopt;
    }
    const auto emits = [](const Material& material) { return luminance(material.emission) > 0; };
    const float sky = settings.sky.intensity * (settings.sky.image ? 1 : luminance(settings.sky.color));
    const bool has_dim_sky = sky > 0 && sky < photometric_sky;
    const char* other = std::ranges::any_of(scene.materials, emits) ? "its emissive materials"
                        : has_dim_sky                               ? "the sky"
                        : !settings.lights.empty()                  ? "the lights in the settings"
                                                                    : nullptr;
    if (other == nullptr) return std::nullopt;
    return fmt::format(
        "Blender's default lighting mode, Standard, exports lamps 683 times too strong beside {}. To match Cycles, set "
        "\"scene_lights\": {{\"scale\": {:.6f}}}, or export with the lighting mode Unitless.",
        other, 1 / lumens_per_watt);
}

}  // namespace libprobe::bake::gltf
