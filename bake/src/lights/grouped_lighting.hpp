#pragma once

#include <span>

#include "core/light_groups.hpp"
#include "lights/lighting.hpp"

namespace libprobe::bake {

/// All the light of a level, by group. A source is a group, or the light that is always on, which comes after them.
struct GroupedLighting {
    /// Those of the settings, of the time of day, and then those that only the scene names. Their lights are below.
    std::vector<LightGroup> groups;
    std::optional<SunPath> sun_path;
    Sky sky;                    ///< Always on.
    std::vector<Light> lights;  ///< As Lighting::lights.
    std::vector<std::uint32_t> light_sources;
    /// For each instance, or `no_source` if it does not emit. Empty without groups.
    std::vector<std::uint32_t> emitter_sources;
    float bounce = 1;

    static constexpr std::uint32_t no_source = UINT32_MAX;
    [[nodiscard]] std::uint32_t always_on() const { return static_cast<std::uint32_t>(groups.size()); }

    [[nodiscard]] std::vector<Rgb> default_weights() const;
    /// As a file has them, with no light yet.
    [[nodiscard]] LightGroups table() const;
    /// By a weight for each group. A light that is off stays in the list.
    [[nodiscard]] Lighting mix(std::span<const Rgb> weights) const;
    /// The same for a user's choice. The suns of a time of day become one, which stands where it does at that hour.
    [[nodiscard]] Lighting chosen(const GroupChoice& choice, float default_hour) const;
    /// One source at a weight of 1, and nothing else.
    [[nodiscard]] Lighting alone(std::uint32_t source) const;
    [[nodiscard]] bool shines(std::uint32_t source) const;
};

/// Throws Error.
[[nodiscard]] GroupedLighting group_lighting(const Scene& scene, const Settings& settings);

[[nodiscard]] float default_hour(const Settings& settings);
/// As GroupedLighting::chosen(), or for a level without groups gather_lighting().
[[nodiscard]] Lighting chosen_lighting(const Scene& scene, const Settings& settings, const GroupChoice& choice);

/// Whether the suns of a time of day take the place of one of Scene::lights. One in a light group, such as a moon,
/// stays.
[[nodiscard]] bool is_replaced_sun(const Scene& scene, std::size_t light, const Settings& settings);

[[nodiscard]] bool is_black(const Sky& sky);

}  // namespace libprobe::bake
