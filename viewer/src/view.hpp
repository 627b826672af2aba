#pragma once

#include <optional>

#include "camera.hpp"
#include "character.hpp"

namespace libprobe::viewer {

// The shaders repeat the values of these enumerations.
/// In a bake without band 2, that is the same as ZH3.
enum class Basis { linear, zh3, ambient_cube, band2 };
enum class Shading { pbr, blinn_phong, gouraud, flat };
enum class LightmapView { off, light, charts, texels };
enum class SunFilter { pcf, pcss, vssm };
enum class Comparison { none, split, error };
enum class ProbeColors { hidden, irradiance, l0, validity, quantization_error };

/// How surfaces are lit.
struct Switches {
    bool flat_ambient = false;  ///< One colour in place of all probes.
    bool indirect_only = false;
    bool leak_guard = true;
    bool specular = true;  ///< false: the level is Lambertian, as the baker takes it by default.
    LightmapView lightmaps = LightmapView::light;
    Basis basis = Basis::band2;
    Shading character_shading = Shading::pbr;
    SunFilter sun_filter = SunFilter::pcss;
    bool group_colors = false;  ///< Grey surfaces, and a false colour for each light group.

    bool operator==(const Switches&) const = default;
};

struct ProbeId {
    std::size_t volume = 0, index = 0;

    bool operator==(const ProbeId&) const = default;
};

/// What is drawn besides the level.
struct Overlays {
    ProbeColors probes = ProbeColors::hidden;
    float probe_radius = 0.1f;  ///< As a share of the spacing.
    int slice_axis = -1;        ///< With 0, 1 or 2, only the layer of probes nearest to `slice_at` is shown.
    float slice_at = 0;
    bool cut_away = false;  ///< Hides the part of the level that lies between the slice and the camera.
    std::optional<ProbeId> selected;
    bool mirror_balls = false;
    float ball_roughness = 0;
    bool character_probes = false;
    bool bricks = false;

    bool operator==(const Overlays&) const = default;
};

/// Everything that the user chooses about a picture. Equal views of the same light look the same.
struct View {
    Camera camera;
    Character character;
    Switches switches;
    Overlays overlays;
    bool auto_exposure = true;
    float exposure = 0;                        ///< Stops: radiance is multiplied by 2 to this power.
    Comparison comparison = Comparison::none;  ///< With a path-traced reference.
    float split = 0;                           ///< The reference is to the right of this point of the screen.

    /// A reference would have to start again at each of its steps.
    [[nodiscard]] bool shows_character() const { return character.visible && comparison == Comparison::none; }

    /// The level is drawn where this plane, as a function of the offset from the eye, is not negative.
    [[nodiscard]] Vector4 cutting_plane() const {
        if (!overlays.cut_away || overlays.slice_axis < 0) return Vector4::UnitW();
        const float ahead = overlays.slice_at - camera.eye[overlays.slice_axis];
        return join(std::copysign(1.0f, ahead) * Vector3::Unit(overlays.slice_axis), -std::abs(ahead));
    }

    bool operator==(const View&) const = default;
};

}  // namespace libprobe::viewer
