#include "gltf/blender.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace libprobe::bake::gltf {
namespace {

/// With three significant digits at most, as a person would type it.
bool is_round_number(double value) {
    if (!(value > 0)) return false;
    const double digits = value / std::pow(10.0, std::floor(std::log10(value)) - 2);
    return std::abs(digits - std::round(digits)) < 2e-4;
}

/// The Unitless mode writes a sun's strength, or a lamp's watts / 4 pi. If that reading gives a round number and the
/// default mode's does not, the author chose Unitless.
bool looks_unitless(const Light& light) {
    const double typed = light.intensity * (light.type == LightType::directional ? 1 : 4 * std::numbers::pi);
    if (light.ies) return true;  // Its candela are its file's.
    return is_round_number(typed) && !is_round_number(typed / blender_lumens_per_watt);
}

}  // namespace

bool may_have_blender_units(std::string_view generator, std::span<const Light> lights) {
    return generator.find("Blender") != std::string_view::npos && !lights.empty() &&
           std::ranges::none_of(lights, looks_unitless);
}

}  // namespace libprobe::bake::gltf
