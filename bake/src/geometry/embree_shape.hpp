#pragma once

// Which rays a mesh stops. Embree's masks decide for a whole mesh, and its filters for each hit.

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

// The bits of Surfaces.
inline constexpr auto solid_bit = static_cast<unsigned>(Surfaces::solid),
                      glass_bit = static_cast<unsigned>(Surfaces::glass);
inline constexpr unsigned alpha_bit = static_cast<unsigned>(Surfaces::all_but_glass) - solid_bit;
inline constexpr unsigned shadowless_bit =
    static_cast<unsigned>(Surfaces::shown) - static_cast<unsigned>(Surfaces::all);
inline constexpr auto coarse_bit = static_cast<unsigned>(Surfaces::coarse);

[[nodiscard]] unsigned surface_bit(const Material& material);

/// A mesh as Embree holds it: in world space for one instance, or in its own space for many.
struct EmbreeShape {
    const Scene* scene = nullptr;
    const Mesh* mesh = nullptr;
    unsigned kind = 0;       ///< The surface_bit() of its material.
    bool clockwise = false;  ///< Seen from the front, in the space that it is held in.
    std::span<const Blocking> blocking;
    std::vector<Triangle> triangles;
    std::vector<bool> solid_triangles;  ///< Empty if its kind is solid, or if none is.
    Bounds bounds;
    std::shared_ptr<RTCSceneTy> own_scene;  ///< Set if it is instanced.

    [[nodiscard]] unsigned mask() const { return kind | (solid_triangles.empty() ? 0 : solid_bit); }
    [[nodiscard]] unsigned mask(std::uint32_t triangle) const {
        if (!blocking.empty() && blocking[triangle] == Blocking::never) return shadowless_bit;
        return kind | (!solid_triangles.empty() && solid_triangles[triangle] ? solid_bit : 0);
    }
};

/// Lets a ray through a hole in an alpha-tested surface, through a blended one by chance, and through a triangle that
/// does not block its way. A ray that only solid surfaces stop passes the other triangles too, and any glass within
/// the solid ones.
void alpha_filter(const RTCFilterFunctionNArguments* call);

/// Lets a ray through the back of a face.
void front_filter(const RTCFilterFunctionNArguments* call);

}  // namespace libprobe::bake
