#include "libprobe/runtime/reflection_set.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/baked_level.hpp"
#include "core/ggx.hpp"
#include "core/reflection_probe.hpp"
#include "libprobe/runtime/sh_lighting.hpp"
#include "room_frame.hpp"

namespace libprobe::runtime {
namespace {

/// NaN becomes 0.
float saturated(float value) {
    return value > 0 ? std::min(value, 1.0f) : 0.0f;
}

/// The direction in which `probe` sees the point where a ray leaves its box (Lagarde and Zanuttini, "Local Image-based
/// Lighting with Parallax-corrected Cubemaps", 2012). A wide lobe looks at no one point, so the correction fades with
/// alpha.
Vec3 parallax_corrected(const ReflectionProbe& probe, const Vec3& position, const Vec3& direction, float roughness) {
    if (!probe.box) return direction;
    const RoomFrame room(probe);
    const Vec3 heading = room.direction(direction);
    Vec3 origin = room.point(position);
    float distance = std::numeric_limits<float>::max();
    for (int axis = 0; axis < 3; ++axis) {
        const float low = room.box.min[axis], high = room.box.max[axis];
        origin[axis] = std::clamp(origin[axis], low, high);
        if (heading[axis] == 0) continue;
        distance = std::min(distance, ((heading[axis] > 0 ? high : low) - origin[axis]) / heading[axis]);
    }
    const Vec3 corrected = room.world_direction(origin - room.point(probe.position) + heading * distance);
    const float alpha = roughness * roughness, reach = length(corrected);
    return reach > 0 ? corrected * ((1 - alpha) / reach) + direction * alpha : direction;
}

/// The blend of the probes that apply at `position`, each times `gain(probe)`.
template <class Gain>
Rgb blend_reflections(const BakedLevel& level, const ReflectionWeights& blend, const Vec3& position,
                      const Vec3& direction, float roughness, const Gain& gain) {
    Rgb sum;
    for (std::size_t i = 0; i < blend.count; ++i) {
        const ReflectionProbe& probe = *level.reflection_probes[blend.probes[i]];
        const Vec3 corrected = parallax_corrected(probe, position, direction, roughness);
        sum = sum + probe.radiance(corrected, roughness) * (blend.weights[i] * gain(probe));
    }
    return sum;
}

/// Where the specular lobe points. With roughness it leans from the mirror direction toward the normal (Lagarde and
/// de Rousiers, "Moving Frostbite to Physically Based Rendering", 2014, section 4.9.3).
Vec3 dominant_direction(const Vec3& normal, const Vec3& to_eye, float roughness) {
    const float alpha = roughness * roughness, mirror_share = (1 - alpha) * (std::sqrt(1 - alpha) + alpha);
    const Vec3 mirror = normal * (2 * dot(normal, to_eye)) - to_eye;
    const Vec3 leaning = mirror * mirror_share + normal * (1 - mirror_share);
    return leaning * (1 / length(leaning));
}

}  // namespace

ReflectionSet::ReflectionSet(ProbeSet probes) noexcept : probes_(std::move(probes)) {}

Rgb ReflectionSet::reflection(const Vec3& position, const Vec3& direction, float roughness) const noexcept {
    if (size() == 0) return irradiance(probes_.sample(position), direction) * (1 / pi);
    return blend_reflections(*probes_.snapshot(), weights(position), position, direction, saturated(roughness),
                             [](const ReflectionProbe&) { return 1.0f; });
}

Rgb ReflectionSet::shade(const Surface& surface, const Vec3& to_eye, const ShadeOptions& options) const noexcept {
    const float roughness = saturated(surface.roughness), metallic = saturated(surface.metallic);
    const RadianceSh9 local = probes_.sample9(surface.position);
    const auto dimming = [&](const ReflectionProbe& probe) {
        if (!options.dim_reflections) return 1.0f;
        const float here = luminance(local.linear.c[0]), there = luminance(probes_.sample(probe.position).c[0]);
        return here < there ? here / there : 1.0f;
    };
    const Vec3 direction = dominant_direction(surface.normal, to_eye, roughness);
    const Rgb reflected = size() == 0 ? irradiance(local.linear, direction) * (1 / pi)
                                      : blend_reflections(*probes_.snapshot(), weights(surface.position),
                                                          surface.position, direction, roughness, dimming);

    const auto [scale, bias] = split_sum(dot(surface.normal, to_eye), roughness);
    const float coating = dielectric_f0 * scale + bias, grey = metallic * bias + (1 - metallic) * coating;
    const Rgb specular = surface.base_color * (metallic * scale) + Rgb{grey, grey, grey};
    const Rgb diffuse = surface.base_color * ((1 - metallic) * (1 - coating) / pi);
    const Rgb lux = options.zh3 ? irradiance(local, surface.normal) : linear_irradiance(local.linear, surface.normal);
    return specular * reflected + diffuse * lux;
}

std::size_t ReflectionSet::size() const noexcept {
    return probes_.snapshot()->reflection_probes.size();
}

ReflectionProbeInfo ReflectionSet::probe(std::size_t index) const noexcept {
    const ReflectionProbe& stored = *probes_.snapshot()->reflection_probes[index];
    return {.position = stored.position,
            .box = stored.box,
            .resolution = stored.resolution,
            .levels = static_cast<std::uint32_t>(stored.levels()),
            .scale = stored.scale,
            .inverse_depths = stored.inverse_depths,
            .turned_box = stored.turned_box};
}

std::span<const std::uint32_t> ReflectionSet::texels(std::size_t index, std::uint32_t level) const noexcept {
    return probes_.snapshot()->reflection_probes[index]->level_texels(static_cast<int>(level));
}

std::span<const std::uint32_t> ReflectionSet::blocks(std::size_t index, std::uint32_t level) const noexcept {
    const ReflectionProbe& stored = *probes_.snapshot()->reflection_probes[index];
    if (stored.blocks.empty()) return {};
    const auto own = static_cast<int>(level);
    return std::span(stored.blocks).subspan(stored.level_offset(own) / 4, stored.grid(own).texels() / 4);
}

float reflection_level(float roughness, std::uint32_t levels) noexcept {
    return level_of_roughness(saturated(roughness), static_cast<int>(levels));
}

BrdfTable brdf_table() noexcept {
    return {split_sum_size, split_sum_table()};
}

}  // namespace libprobe::runtime
