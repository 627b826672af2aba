#include "core/band2.hpp"

#include "core/zonal_term.hpp"

namespace libprobe {

std::uint32_t pack_band2(const Band2& band2, float brightness) noexcept {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < band2.size() && brightness > 0; ++i) {
        const long steps = std::lround(std::clamp(band2[i] / (band2_unit * brightness), -31.0f, 31.0f));
        word |= static_cast<std::uint32_t>(steps) << (32 - band2_bits) >> band2_bits * i;
    }
    return word;
}

/// The cosine lobe scales the bands by pi, 2 pi / 3 and pi / 4 (Ramamoorthi and Hanrahan, "An Efficient Representation
/// for Irradiance Environment Maps", 2001). For E lux from one direction at the cosine c, that gives
/// E (3/32 + c/2 + 15/32 c^2), which dips to -4% and rises again to 6% at the back. So as much of the light as both
/// band 1 and band 2 allow is taken to come from the direction of band 1, and gets the rest of max(0, c).
Rgb irradiance(const RadianceSh9& sh, const Vec3& normal) noexcept {
    if (!sh.has_band2) return irradiance(sh.linear, normal);
    const auto band2_at = [&](const Vec3& direction) {
        const Band2 basis = band2_basis(direction);
        Rgb sum;
        for (std::size_t i = 0; i < basis.size(); ++i) sum = sum + sh.band2[i] * basis[i];
        return sum;
    };
    const auto& c = sh.linear.c;
    Rgb lux = c[0] * (pi * sh_y0) + (c[1] * normal.y + c[2] * normal.z + c[3] * normal.x) * (2 * pi / 3 * sh_y1) +
              band2_at(normal) * (pi / 4);
    if (const auto axis = luminance_direction(sh.linear)) {
        const float cosine = dot(*axis, normal), rest = std::abs(cosine) / 2 - (3 + 15 * cosine * cosine) / 32;
        const Rgb by_band2 = band2_at(*axis) * (4 * pi / 5);
        for (const auto channel : color_channels) {
            const float by_band1 = dot(linear_band(sh.linear, channel), *axis) / sh_y1;
            lux.*channel += rest * std::max(0.0f, std::min(by_band1, by_band2.*channel));
        }
    }
    return {std::max(0.0f, lux.r), std::max(0.0f, lux.g), std::max(0.0f, lux.b)};
}

}  // namespace libprobe
