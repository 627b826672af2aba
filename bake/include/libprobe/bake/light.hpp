#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libprobe/types.hpp"

namespace libprobe::bake {

enum class LightType { directional, point, spot };

enum class LightMode {
    indirect,  ///< Probes hold only the bounced light; the engine draws the direct light.
    baked,     ///< Probes hold the direct light too.
};

enum class Falloff {
    inverse_square,  ///< intensity / d^2, times glTF's window 1 - (d / range)^4 where there is a range.
    linear,          ///< intensity * (1 - d / range) lux, as in older games. Needs a range.
};

/// A punctual light, as in KHR_lights_punctual. Angles are in radians.
struct Light {
    LightType type = LightType::point;
    LightMode mode = LightMode::indirect;
    Rgb color{1, 1, 1};
    float intensity = 1;       ///< Lux for a directional light, otherwise candela.
    Vec3 position;             ///< Point and spot.
    Vec3 direction{0, -1, 0};  ///< The way the light travels, of any length but 0. Directional and spot.
    float range = 0;           ///< Metres; 0 is unlimited.
    Falloff falloff = Falloff::inverse_square;
    float radius = 0;                ///< Metres. Softens a point or spot light's shadows. It crosses no wall.
    float angular_diameter = 0;      ///< Softens the shadows of a directional light. The sun's is 0.0093.
    float inner_cone = 0;            ///< From the axis to where a spot starts to fade.
    float outer_cone = 0.78539816f;  ///< From the axis to where it ends.
    /// From 0 to 3, for an indirect light: probes and lightmaps store there how much of it reaches them.
    std::optional<std::uint32_t> occlusion_channel;

    bool operator==(const Light&) const = default;
};

/// Equirectangular radiance in cd/m^2: u = atan2(z, x) / 2 pi + 0.5, and row 0 is +Y. Constant over each texel.
struct SkyImage {
    std::uint32_t width = 0, height = 0;
    std::vector<Rgb> texels;
};

/// Radiance from infinitely far away: intensity times the image, or times `color` if there is no image.
struct Sky {
    Rgb color;
    std::shared_ptr<const SkyImage> image;
    float intensity = 1;
    float rotation = 0;  ///< Radians about +Y, counter-clockwise seen from above.
};

/// A mix of a level's light groups. The hour is set first, and what it leaves out is as in the default mix.
struct GroupChoice {
    std::map<std::string, Rgb> weights;
    std::optional<float> hour;
};

}  // namespace libprobe::bake
