#include "libprobe/sh.hpp"

#include <cmath>

#include "core/zonal_term.hpp"

namespace libprobe {

Rgb irradiance(const RadianceSh& sh, const Vec3& normal) noexcept {
    const auto axis = luminance_direction(sh);
    return axis ? zonal_irradiance(sh, *axis, zonal_coefficient(sh, *axis), normal) : linear_irradiance(sh, normal);
}

float probe_error(const RadianceSh& estimate, const RadianceSh& truth) noexcept {
    // Doubles, because the squares of a very dark or very bright probe leave a float's range.
    const auto squared_distance = [](const Rgb& a, const Rgb& b) {
        const double red = double{a.r} - b.r, green = double{a.g} - b.g, blue = double{a.b} - b.b;
        return red * red + green * green + blue * blue;
    };
    double sum = squared_distance(estimate.c[0], truth.c[0]);
    for (int i = 1; i < 4; ++i) sum += 4.0 / 9.0 * squared_distance(estimate.c[i], truth.c[i]);
    return sum == 0 ? 0.0f : static_cast<float>(std::sqrt(sum / squared_distance(truth.c[0], {})));
}

}  // namespace libprobe
