#pragma once

// Maps from the unit square to directions and triangles, and the weights that combine such samples.

#include <span>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

inline constexpr float below_one = 0x1.fffffep-1f;

inline float mean(const Color& c) {
    return c.sum() * (1.0f / 3);
}

/// (cos, sin) of an angle within pi / 4 of 0, from Taylor series that are good to 4e-7 there.
inline Vector2 small_angle_circle(float a) {
    const float s = a * a;
    return {1 + s * (-1.0f / 2 + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320)))),
            a * (1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040))))};
}

/// Uniform on the unit disc, by Shirley and Chiu's concentric map, which keeps strata compact.
inline Vector2 sample_disc(const Vector2& u) {
    const float x = 2 * u.x() - 1, y = 2 * u.y() - 1;
    const bool wide = std::abs(x) > std::abs(y);
    const float radius = wide ? x : y, other = wide ? y : x;
    const Vector2 p = radius * small_angle_circle(radius != 0 ? pi / 4 * other / radius : 0);
    return wide ? p : Vector2(p.y(), p.x());
}

/// About +Z, with the density z / pi per steradian.
inline Vector3 sample_cosine(const Vector2& u) {
    const Vector2 p = sample_disc(u);
    return {p.x(), p.y(), std::sqrt(std::max(1e-8f, 1 - p.squaredNorm()))};
}

/// Uniform in the cone about +Z whose solid angle is 2 pi `height`, where height = 1 - cos(half angle).
inline Vector3 sample_cone(const Vector2& u, float height) {
    const Vector2 p = sample_disc(u);
    const float drop = p.squaredNorm() * height, scale = std::sqrt(std::max(0.0f, height * (2 - drop)));
    return {p.x() * scale, p.y() * scale, 1 - drop};
}

/// Uniform on the sphere, by the equal-area octahedral map (Clarberg 2008) with +Y at the centre of the square.
inline Vector3 sample_sphere(const Vector2& u) {
    const float x = 2 * u.x() - 1, z = 2 * u.y() - 1;
    const float inside = 1 - std::abs(x) - std::abs(z), r = 1 - std::abs(inside);
    // The angle from the diagonal of the quadrant, turned by pi / 4 and scaled to the ring's radius.
    const Vector2 c = small_angle_circle(r > 0 ? pi / 4 * std::clamp((std::abs(z) - std::abs(x)) / r, -1.0f, 1.0f) : 0);
    const float ring = r * std::sqrt(1 - r * r / 2);
    return {std::copysign(ring * (c.x() - c.y()), x), std::copysign(1 - r * r, inside),
            std::copysign(ring * (c.x() + c.y()), z)};
}

/// The inverse of sample_sphere(), to within 2e-4.
inline Vector2 sphere_to_square(const Vector3& direction) {
    const float r = std::sqrt(std::max(0.0f, 1 - std::abs(direction.y()))), sum = direction.y() > 0 ? r : 2 - r;
    // The angle from the diagonal has this tangent. The odd polynomial is a minimax fit of 4 / pi atan(t).
    const float x = std::abs(direction.x()), z = std::abs(direction.z()), t = (z - x) / (z + x + 1e-30f), s = t * t;
    const float difference = r * t * (1.272238f + s * (-0.408932f + s * (0.186228f - s * 0.049638f)));
    return {0.5f + std::copysign(sum - difference, direction.x()) / 4,
            0.5f + std::copysign(sum + difference, direction.z()) / 4};
}

/// The weights of a triangle's second and third corners, uniform in area (Heitz 2019).
inline Vector2 sample_triangle(const Vector2& u) {
    return u.y() > u.x() ? Vector2(u.x() / 2, u.y() - u.x() / 2) : Vector2(u.x() - u.y() / 2, u.y() / 2);
}

/// The step of `cdf`, which ends at 1, that holds `u`, and how far into the step `u` lies.
inline std::pair<std::size_t, float> invert_cdf(std::span<const float> cdf, float u) {
    std::size_t step = 0;  // std::upper_bound, without its branches, which no processor can predict here.
    for (std::size_t size = cdf.size(); size > 1; size -= size / 2)
        step += cdf[step + size / 2 - 1] <= u ? size / 2 : 0;
    const float low = step > 0 ? cdf[step - 1] : 0;
    return {step, std::min((u - low) / (cdf[step] - low), below_one)};
}

/// Turns weights into their normalized running sums, and returns their total.
inline double accumulate_cdf(std::span<float> weights) {
    double total = 0, sum = 0;
    for (const float weight : weights) total += weight;
    for (float& weight : weights) weight = total > 0 ? static_cast<float>((sum += weight) / total) : 1;
    return total;
}

/// The value that `share` of `values` lie below; 0 if there are none.
inline float percentile(std::vector<float> values, float share) {
    if (values.empty()) return 0;
    const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size()));
    std::nth_element(values.begin(), chosen, values.end());
    return *chosen;
}

/// Veach's power heuristic: the weight of a sample drawn with density `own` > 0, that `other` could have drawn too.
inline float mis_weight(float own, float other) {
    const float ratio = other / own;
    return 1 / (1 + ratio * ratio);
}

}  // namespace libprobe::bake
