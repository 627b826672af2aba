#include "libprobe/bake/light.hpp"

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

LampFrame lamp_frame(const Light& light) {
    const Vector3 forward = is_aimed(light) ? to_eigen(light.direction).stableNormalized() : Vector3(0, -1, 0);
    Vector3 right = forward.cross(Vector3::UnitY());
    // Within the rounding of an exporter's quaternion, it is vertical.
    if (right.norm() < 1e-4f) right = Vector3::UnitX() - forward * forward.x();
    right.normalize();
    right = std::cos(light.rotation) * right + std::sin(light.rotation) * right.cross(forward);
    return {to_vec3(right), to_vec3(right.cross(forward)), to_vec3(forward)};
}

/// The Planckian locus in CIE 1960 (u, v), by the rational fit of Krystek, "An Algorithm to Calculate Correlated Colour
/// Temperature", 1985. Below 1,900 K it lies outside Rec. 709, and its blue is cut off at 0.
Rgb temperature_color(float kelvin) {
    const double t = kelvin;
    const double u =
        (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
    const double v =
        (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
    const auto x = static_cast<float>(1.5 * u / v), z = static_cast<float>((4 - u - 10 * v) / (2 * v));
    const Rgb color{3.2404542f * x - 1.5371385f - 0.4985314f * z, -0.9692660f * x + 1.8760108f + 0.0415560f * z,
                    std::max(0.0f, 0.0556434f * x - 0.2040259f + 1.0572252f * z)};
    return color * (1 / luminance(color));
}

}  // namespace libprobe::bake
