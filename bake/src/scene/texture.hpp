#pragma once

// Reading a mesh's attributes and a material's textures at a point of a triangle.

#include <array>
#include <cstdint>

#include "io/images.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {

using Texel = std::array<std::uint8_t, 4>;

inline Color srgb_color(const Texel& t) {
    return {srgb_to_linear[t[0]], srgb_to_linear[t[1]], srgb_to_linear[t[2]]};
}

/// A point of a mesh: a triangle, and the weights of its second and third corners.
struct MeshPoint {
    const Mesh& mesh;
    std::uint32_t triangle;
    float u, v;

    [[nodiscard]] Eigen::Array4f interpolate(const std::vector<std::array<float, 4>>& attribute) const;
    [[nodiscard]] Vector3 interpolate(const std::vector<Vec3>& attribute) const;
    [[nodiscard]] Vector2 uv(const Texture& texture) const;
};

/// The texel that holds coordinate `x`, which is in texels.
[[nodiscard]] std::uint32_t wrap_texel(float x, std::uint32_t size, Wrap wrap);

/// Where `texture` is read at a vertex. A mesh without that UV set reads (0, 0).
[[nodiscard]] Vector2 vertex_uv(const Mesh& mesh, const Texture& texture, std::uint32_t vertex);

/// One of the four texels of the bilinear filter, picked by `choice` in [0, 1)^2 with its weight as the probability.
/// The expectation is the filtered value, for a quarter of the memory traffic.
[[nodiscard]] const Texel& pick_texel(const Scene& scene, const Texture& texture, const Vector2& uv,
                                      const Vector2& choice);

/// Filtered RGBA, from 0 to 1. `srgb` decodes RGB first.
[[nodiscard]] Eigen::Array4f filter_texture(const Scene& scene, const Texture& texture, const Vector2& uv, bool srgb);

/// The share of light that the surface stops: 1 if it is opaque, 0 or 1 if it is alpha-tested.
[[nodiscard]] float coverage(const Scene& scene, const MeshPoint& point);
/// The same, for a caller that knows where the base colour texture is read.
[[nodiscard]] float coverage(const Scene& scene, const MeshPoint& point, const Vector2& base_color_uv);

/// The most that transmission() gives for a material.
[[nodiscard]] inline float greatest_transmission(const Material& material) {
    return material.transmission * (material.metallic_roughness_texture ? 1 : 1 - material.metallic);
}

/// The share of light that passes straight through, before the base colour tints it. Metal passes none.
[[nodiscard]] float transmission(const Scene& scene, const MeshPoint& point);

/// The share of light that is scattered out of the far side, before its colour tints it.
[[nodiscard]] float diffuse_transmission(const Scene& scene, const MeshPoint& point);

/// The radiance that the surface emits from its front.
[[nodiscard]] Color emission(const Scene& scene, const MeshPoint& point);

}  // namespace libprobe::bake
