#include "libprobe/runtime/sh_math.hpp"

#include "core/light_groups.hpp"

namespace libprobe::runtime {

RadianceSh added(const RadianceSh& a, const RadianceSh& b) noexcept {
    RadianceSh sum = a;
    add_scaled(sum, b, 1);
    return sum;
}

RadianceSh scaled(const RadianceSh& sh, const Rgb& factor) noexcept {
    RadianceSh product;
    add_scaled(product, sh, factor);
    return product;
}

RadianceSh scaled(const RadianceSh& sh, float factor) noexcept {
    return scaled(sh, Rgb{factor, factor, factor});
}

RadianceSh blended(const RadianceSh& a, const RadianceSh& b, float share) noexcept {
    return added(scaled(a, 1 - share), scaled(b, share));
}

RadianceSh rotated(const RadianceSh& sh, const Quaternion& rotation) noexcept {
    // Band 1 is a vector for each colour, and turns as one.
    const auto [x, y, z, w] = rotation;
    const float squared = x * x + y * y + z * z + w * w, s = squared > 0 ? 2 / squared : 0;
    const auto row = [&](float of_x, float of_y, float of_z) {
        return sh.c[3] * of_x + sh.c[1] * of_y + sh.c[2] * of_z;
    };
    return {{sh.c[0], row(s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
             row(s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)),
             row(1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w))}};
}

RadianceSh with_directional_light(const RadianceSh& sh, const Vec3& toward, const Rgb& lux) noexcept {
    const float size = length(toward);
    const Vec3 band1 = toward * (size > 0 ? sh_y1 / size : 0);
    return added(sh, {{lux * sh_y0, lux * band1.y, lux * band1.z, lux * band1.x}});
}

RadianceSh with_point_light(const RadianceSh& sh, const Vec3& offset, const Rgb& candela, float range) noexcept {
    const float squared = std::max(dot(offset, offset), 1e-4f), reach = range > 0 ? squared / (range * range) : 0;
    return with_directional_light(sh, offset, candela * (std::max(0.0f, 1 - reach * reach) / squared));
}

}  // namespace libprobe::runtime
