#include "lights/sky_light.hpp"

#include <span>

#include "math/sampling.hpp"

namespace libprobe::bake {

SkyLight::SkyLight(const Sky& sky) : sky_(sky), mean_radiance_(mean(to_eigen(sky.color)) * sky.intensity) {
    if (!sky.image) return;
    const std::size_t width = sky.image->width, height = sky.image->height;
    for (std::size_t row = 0; row <= height; ++row)
        row_heights_.push_back(static_cast<float>(std::cos(std::numbers::pi * row / height)));
    const auto solid_angle = [&](std::size_t row) {
        return 2 * pi / width * (row_heights_[row] - row_heights_[row + 1]);
    };

    column_cdfs_.resize(width * height);
    double flux = 0;
    for (std::size_t i = 0; i < column_cdfs_.size(); ++i) {
        column_cdfs_[i] = mean(to_eigen(sky.image->texels[i]) * sky.intensity);
        flux += double{column_cdfs_[i]} * solid_angle(i / width);
    }
    mean_radiance_ = static_cast<float>(flux / (4 * pi));
    threshold_ = 1.001f * mean_radiance_;  // The margin keeps rounding from making an even image look uneven.

    for (float& weight : column_cdfs_) weight = std::max(0.0f, weight - threshold_);
    row_cdf_.resize(height);
    for (std::size_t row = 0; row < height; ++row) {
        row_cdf_[row] = static_cast<float>(accumulate_cdf({&column_cdfs_[row * width], width}) * solid_angle(row));
    }
    const double excess = accumulate_cdf(row_cdf_);
    if (excess > 0) {
        density_per_radiance_ = static_cast<float>(1 / excess);
    } else {
        row_cdf_.clear();
    }
}

SkyLight::Lookup SkyLight::texel(std::size_t column, std::size_t row) const {
    const Color radiance = to_eigen(sky_.image->texels[row * sky_.image->width + column]) * sky_.intensity;
    return {radiance, std::max(0.0f, mean(radiance) - threshold_) * density_per_radiance_};
}

SkyLight::Lookup SkyLight::look(const Vector3& direction) const {
    if (!sky_.image) return {to_eigen(sky_.color) * sky_.intensity, 0};
    // Turning counter-clockwise about +Y takes +X toward -Z, which lowers the longitude.
    const float turns = (std::atan2(direction.z(), direction.x()) + sky_.rotation) / (2 * pi) + 0.5f;
    const float u = turns - std::floor(turns), v = std::acos(std::clamp(direction.y(), -1.0f, 1.0f)) / pi;
    const auto index = [](float t, std::size_t size) { return std::min(static_cast<std::size_t>(t * size), size - 1); };
    return texel(index(u, sky_.image->width), index(v, sky_.image->height));
}

LightSample SkyLight::sample(const Vector2& u) const {
    const std::size_t width = sky_.image->width;
    const auto [row, down] = invert_cdf(row_cdf_, u.y());
    const auto [column, across] = invert_cdf({&column_cdfs_[row * width], width}, u.x());
    const float y = row_heights_[row] + down * (row_heights_[row + 1] - row_heights_[row]),
                ring = std::sqrt(std::max(0.0f, 1 - y * y));
    const float longitude = ((column + across) / width - 0.5f) * 2 * pi - sky_.rotation;
    const auto [radiance, density] = texel(column, row);
    if (!(density > 0)) return {};
    return {{ring * std::cos(longitude), y, ring * std::sin(longitude)}, infinity, radiance / density, density};
}

LightSample SkyLight::sample_all(float choice, const Vector2& u) const {
    const float bright_share = is_sampled() ? 0.5f : 0;
    const Vector3 direction = choice < bright_share ? sample(u).direction : sample_sphere(u);
    const auto [radiance, bright_density] = look(direction);
    const float density = bright_share * bright_density + (1 - bright_share) / (4 * pi);
    return {direction, infinity, radiance / density, density};
}

}  // namespace libprobe::bake
