#include "libprobe/runtime/sh_lighting.hpp"

#include <algorithm>
#include <optional>

#include "core/vector_math.hpp"

namespace libprobe::runtime {
namespace {

constexpr std::array<float Rgb::*, 3> color_channels{&Rgb::r, &Rgb::g, &Rgb::b};

/// Band 1 of one channel, as a vector that points toward the light.
Vec3 linear_band(const RadianceSh& sh, float Rgb::*channel) {
    return {sh.c[3].*channel, sh.c[1].*channel, sh.c[2].*channel};
}

std::optional<Vec3> luminance_direction(const RadianceSh& sh) {
    const Vec3 v{luminance(sh.c[3]), luminance(sh.c[1]), luminance(sh.c[2])};
    const double size = std::sqrt(double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z);
    if (!(size > 1e-30)) return {};
    return v * static_cast<float>(1 / size);
}

}  // namespace

AmbientCube ambient_cube(const RadianceSh& sh) noexcept {
    AmbientCube cube;
    for (int face = 0; face < 6; ++face) {
        Vec3 normal;
        normal[face / 2] = face % 2 ? -1 : 1;
        cube.faces[face] = libprobe::irradiance(sh, normal);
    }
    return cube;
}

Rgb irradiance(const AmbientCube& cube, const Vec3& normal) noexcept {
    Rgb sum;
    for (int axis = 0; axis < 3; ++axis) {
        sum = sum + cube.faces[2 * axis + (normal[axis] < 0)] * (normal[axis] * normal[axis]);
    }
    return sum;
}

DominantLight dominant_light(const RadianceSh& sh) noexcept {
    // A light of E lux has c0 = sh_y0 E and a band 1 of length sh_y1 E, and gives E / 4 averaged over all normals.
    DominantLight light;
    light.direction = luminance_direction(sh).value_or(light.direction);
    for (const auto channel : color_channels) {
        const float all = std::max(0.0f, sh.c[0].*channel / sh_y0);
        light.color.*channel = std::clamp(dot(linear_band(sh, channel), light.direction) / sh_y1, 0.0f, all);
        light.ambient.*channel = (all - light.color.*channel) / 4;
    }
    return light;
}

Rgb irradiance(const DominantLight& light, const Vec3& normal) noexcept {
    return light.ambient + light.color * std::max(0.0f, dot(normal, light.direction));
}

Zh3 zh3(const RadianceSh& sh) noexcept {
    const auto axis = luminance_direction(sh);
    if (!axis) return {.linear = sh};
    // That of light from one direction. Quantization can pass it in a dim channel.
    constexpr float max_ratio = sh_y1 / sh_y0;
    Zh3 light{.linear = sh, .axis = *axis};
    for (const auto channel : color_channels) {
        const float band0 = sh.c[0].*channel;
        if (!(band0 > 0)) continue;
        const float ratio = std::min(std::abs(dot(linear_band(sh, channel), *axis)) / band0, max_ratio);
        light.zonal.*channel = band0 * (0.08f * ratio + 0.6f * ratio * ratio);
    }
    return light;
}

Rgb irradiance(const Zh3& light, const Vec3& normal) noexcept {
    // The cosine lobe scales bands 0, 1 and 2 by pi, 2 pi / 3 and pi / 4.
    constexpr float band0 = pi * sh_y0, band1 = 2 * pi / 3 * sh_y1, band2 = pi / 4 * 0.31539157f;
    const auto& c = light.linear.c;
    const float cosine = dot(light.axis, normal);
    const Rgb sum = c[0] * band0 + (c[1] * normal.y + c[2] * normal.z + c[3] * normal.x) * band1 +
                    light.zonal * (band2 * (3 * cosine * cosine - 1));
    return {std::max(0.0f, sum.r), std::max(0.0f, sum.g), std::max(0.0f, sum.b)};
}

}  // namespace libprobe::runtime
