#include "libprobe/runtime/sh_lighting.hpp"

#include <algorithm>

#include "core/zonal_term.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::runtime {

AmbientCube ambient_cube(const RadianceSh& sh) noexcept {
    const Zh3 light = zh3(sh);
    AmbientCube cube;
    for (int face = 0; face < 6; ++face) {
        Vec3 normal;
        normal[face / 2] = face % 2 ? -1 : 1;
        cube.faces[face] = irradiance(light, normal);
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
    return {sh, *axis, zonal_coefficient(sh, *axis)};
}

Rgb irradiance(const Zh3& light, const Vec3& normal) noexcept {
    return zonal_irradiance(light.linear, light.axis, light.zonal, normal);
}

}  // namespace libprobe::runtime
