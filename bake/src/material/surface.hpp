#pragma once

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// The point where a ray met a surface, as a diffuse path needs it.
struct Surface {
    Vector3 position;
    Vector3 normal;  ///< The triangle's, on the side that the ray came from.
    float tolerance;
    Color base_color;
    Color emission;  ///< Toward the ray's origin.
    float transmission;
    Color tint = Color::Ones();  ///< Of what is transmitted: the base colour, with no limit on the albedo.
    /// The ray went through a translucent sheet: `normal` is then that of the far side, and `base_color` what passes.
    bool is_far_side = false;

    /// Where rays leave from: clear of the surface, whatever the rounding.
    [[nodiscard]] Vector3 above() const { return position + normal * tolerance; }
    [[nodiscard]] Vector3 below() const { return position - normal * tolerance; }
};

/// What the full material model adds.
struct Finish {
    Vector3 normal;  ///< From the vertex normals and the normal map, on the side of Surface::normal.
    float metallic, roughness;
    const MeasuredBrdf* measured = nullptr;  ///< In place of those two.
};

/// The base colour is one texel of the filter's four, picked by a hash of the hit: unbiased, as a path is linear in it.
/// The same hash decides whether the ray goes through a translucent sheet.
[[nodiscard]] Surface read_surface(const Geometry& geometry, const Ray& ray, const Hit& hit);

/// Starts to load the texel that read_surface() will read.
void prefetch_surface(const Geometry& geometry, const Hit& hit);

[[nodiscard]] Finish read_finish(const Geometry& geometry, const Ray& ray, const Hit& hit);

/// The share of light that travels the whole ray, tinted by any glass on the way.
[[nodiscard]] Color transmittance(const Geometry& geometry, Ray ray);

}  // namespace libprobe::bake
