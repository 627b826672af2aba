#pragma once

// Arithmetic on the plain structs. No other public header includes this one, so its names meet those of a game only
// if the game asks for them.

#include <cmath>
#include <numbers>

#include "libprobe/sh.hpp"
#include "libprobe/types.hpp"

namespace libprobe {

inline constexpr float pi = std::numbers::pi_v<float>;

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator*(const Vec3& a, float s) {
    return {a.x * s, a.y * s, a.z * s};
}
constexpr float dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline float length(const Vec3& a) {
    return std::sqrt(dot(a, a));
}

constexpr Rgb operator+(const Rgb& a, const Rgb& b) {
    return {a.r + b.r, a.g + b.g, a.b + b.b};
}
constexpr Rgb operator-(const Rgb& a, const Rgb& b) {
    return {a.r - b.r, a.g - b.g, a.b - b.b};
}
constexpr Rgb operator*(const Rgb& a, const Rgb& b) {
    return {a.r * b.r, a.g * b.g, a.b * b.b};
}
constexpr Rgb operator*(const Rgb& a, float s) {
    return {a.r * s, a.g * s, a.b * s};
}

constexpr void add_scaled(RadianceSh& sum, const RadianceSh& term, float weight) {
    for (int i = 0; i < 4; ++i) sum.c[i] = sum.c[i] + term.c[i] * weight;
}

/// Rec. 709 luminance.
constexpr float luminance(const Rgb& c) {
    return 0.2126f * c.r + 0.7152f * c.g + 0.0722f * c.b;
}

}  // namespace libprobe
