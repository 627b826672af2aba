#pragma once

#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

/// The sky and the punctual lights of a bake.
struct Lighting {
    Sky sky;
    /// The scene's, with `scene_lights` applied, then those of the settings and of its groups. Directions have unit
    /// length.
    std::vector<Light> lights;
    bool is_default_daylight = false;  ///< Nothing emitted light, so a plain daylight stands in.
    std::vector<Rgb> emitter_tints;    ///< Empty, or what multiplies the emission of each instance.
    float bounce = 1;                  ///< As Settings::bounce.

    /// It also takes each temperature into its colour.
    void set_lights(std::vector<Light> with_any_directions);

    /// Of the point and spot lights that are `baked`, sorted by x, then y and z.
    [[nodiscard]] std::vector<Vec3> baked_lamp_positions() const;
};

[[nodiscard]] bool has_emitters(const Scene& scene);

/// The default mix.
[[nodiscard]] Lighting gather_lighting(const Scene& scene, const Settings& settings);

}  // namespace libprobe::bake
