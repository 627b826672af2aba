#pragma once

// The specular lobe of glTF's material, in the frame whose +Z is the normal. `alpha` is the square of roughness.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "libprobe/vector_math.hpp"

namespace libprobe {

/// What a non-metal reflects at normal incidence, for glTF's index of refraction of 1.5.
inline constexpr float dielectric_f0 = 0.04f;

/// Schlick's Fresnel term is f0 + (1 - f0) times this.
constexpr float schlick_weight(float cosine) {
    const float x = 1 - cosine, squared = x * x;
    return squared * squared * x;
}

/// D(h), per steradian of the unit microfacet normal h. Uses x and y, since 1 - z^2 cancels near a mirror's peak.
constexpr float ggx_distribution(const Vec3& h, float alpha) {
    const float d = (h.x * h.x + h.y * h.y) / alpha + h.z * h.z * alpha;
    return 1 / (pi * d * d);
}

/// cos * (1 + 2 Lambda), with Smith's Lambda (Heitz, "Understanding the Masking-Shadowing Function", JCGT 2014).
/// With m for this, G1 = 2 cos / (cos + m), and the height-correlated G2 = 2 cos_o cos_i / (cos_i m_o + cos_o m_i).
inline float smith_term(float cosine, float alpha) {
    return std::sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/// A microfacet normal with the density G1(wo) D(h) (wo . h) / wo.z per steradian, from u and v in [0, 1)
/// (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023).
inline Vec3 sample_visible_normal(const Vec3& wo, float alpha, float u, float v) {
    const auto stretched = [&](const Vec3& w) {
        const Vec3 result{w.x * alpha, w.y * alpha, w.z};
        return result * (1 / length(result));
    };
    const Vec3 view = stretched(wo);
    const float height = (1 - v) * (1 + view.z), z = height - view.z;
    const float radius = std::sqrt(std::max(0.0f, 1 - z * z)), angle = 2 * pi * u;
    return stretched({view.x + radius * std::cos(angle), view.y + radius * std::sin(angle), height});
}

/// The split-sum table (Karis, "Real Shading in Unreal Engine 4", 2013): under a uniform sky of radiance 1, the lobe
/// reflects f0 * scale + bias. Texel (x, y) holds {scale, bias} for n . v = (x + 0.5) / size and
/// roughness = (y + 0.5) / size. It is integrated on first use.
inline constexpr int split_sum_size = 32;
[[nodiscard]] std::span<const std::array<float, 2>> split_sum_table() noexcept;

/// A bilinear look-up in that table, clamped to its edges.
[[nodiscard]] std::array<float, 2> split_sum(float n_dot_v, float roughness) noexcept;

}  // namespace libprobe
