#include "lights/lamp_image.hpp"

#include "lights/area_lamp.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// `u` and `v` are from 0 to 1. The edges are clamped, but those of `u` meet if it `goes_round`.
Color bilinear_texel(const SkyImage& image, float u, float v, bool goes_round) {
    const auto width = static_cast<int>(image.width), height = static_cast<int>(image.height);
    const float x = u * static_cast<float>(width) - 0.5f, y = v * static_cast<float>(height) - 0.5f;
    const float left = std::floor(x), top = std::floor(y);
    const auto texel = [&](int right, int down) {
        const int column = static_cast<int>(left) + right,
                  row = std::clamp(static_cast<int>(top) + down, 0, height - 1);
        return to_eigen(
            image.texels[row * width + (goes_round ? (column + width) % width : std::clamp(column, 0, width - 1))]);
    };
    const auto along = [&](int down) -> Color {
        return texel(0, down) + (texel(1, down) - texel(0, down)) * (x - left);
    };
    return along(0) * (1 - (y - top)) + along(1) * (y - top);
}

/// `way` is in the lamp's frame.
Color tint_in_frame(const Light& light, const Vector3& way) {
    Color tint = Color::Ones();
    if (light.ies) {
        const float turns = std::atan2(way.y(), way.x()) / (2 * pi);
        tint =
            bilinear_texel(*light.ies, turns - std::floor(turns), std::atan2(way.head<2>().norm(), way.z()) / pi, true);
    }
    if (!light.cookie) return tint;
    const Vector2 at = way.head<2>() / (way.z() * std::tan(light.outer_cone));
    if (!(way.z() > 0 && at.cwiseAbs().maxCoeff() <= 1)) return Color::Zero();
    return tint * bilinear_texel(*light.cookie, (1 + at.x()) / 2, (1 - at.y()) / 2, false);
}

float cone_fade_at(const Light& light, float cosine) {
    if (light.type != LightType::spot) return 1;
    const float cos_outer = std::cos(light.outer_cone),
                ramp_width = std::max(0.001f, std::cos(light.inner_cone) - cos_outer);
    const float ramp = std::clamp((cosine - cos_outer) / ramp_width, 0.0f, 1.0f);
    return ramp * ramp;
}

/// The angle from the axis beyond which a lamp is dark.
float widest_angle(const Light& light) {
    const float cone = light.type == LightType::spot ? light.outer_cone : pi;
    if (!light.ies) return cone;
    const std::vector<Rgb>& texels = light.ies->texels;
    const auto last = std::find_if(texels.rbegin(), texels.rend(), [](const Rgb& texel) { return texel != Rgb{}; });
    const std::size_t lit_rows = (texels.rend() - last + light.ies->width - 1) / light.ies->width;
    return std::min(cone, (static_cast<float>(lit_rows) + 0.5f) * pi / static_cast<float>(light.ies->height));
}

/// `drop` is 1 - the cosine from the axis.
Vector3 beam_direction(float drop, float turns) {
    const float sine = std::sqrt(std::max(0.0f, drop * (2 - drop)));
    return {sine * std::cos(2 * pi * turns), sine * std::sin(2 * pi * turns), 1 - drop};
}

}  // namespace

Color image_tint(const Light& light, const Vector3& outward) {
    if (!light.ies && !light.cookie) return Color::Ones();
    const auto [right, up, forward] = lamp_frame(light);
    const Vec3 way = to_vec3(outward);
    return tint_in_frame(light, {dot(way, right), dot(way, up), dot(way, forward)});
}

float cone_fade(const Light& light, const Vector3& outward) {
    return cone_fade_at(light, outward.dot(to_eigen(light.direction)));
}

Beam::Beam(const Light& light) : widest_(widest_angle(light)), cdf_(rows * columns) {
    for (std::size_t row = 0; row < rows; ++row) {
        const float low = drop_at(row), high = drop_at(row + 1), solid_angle = 2 * pi * (high - low) / columns;
        for (std::size_t column = 0; column < columns; ++column) {
            // Each row is read at another place within its cells, so that a fine cookie is not read along spokes.
            const float within = static_cast<float>(row * 5 % 13) / 13;
            const Vector3 way = beam_direction((low + high) / 2, (static_cast<float>(column) + within) / columns);
            const Color lumens = tint_in_frame(light, way) * (cone_fade_at(light, way.z()) * solid_angle);
            flux_ += lumens;
            cdf_[row * columns + column] = mean(lumens);
        }
    }
    // A little goes everywhere, since a cell may have light where it was not read.
    constexpr float even_share = 1.0f / 64;
    for (std::size_t i = 0; i < cdf_.size(); ++i)
        cdf_[i] +=
            even_share * mean(flux_) * (drop_at(i / columns + 1) - drop_at(i / columns)) / (columns * drop_at(rows));
    accumulate_cdf(cdf_);
}

float Beam::drop_at(std::size_t row) const {
    const float sine = std::sin(widest_ * static_cast<float>(row) / (2 * rows));
    return 2 * sine * sine;
}

float Beam::angle_holding(float share) const {
    if (share >= 1) return widest_;
    const std::size_t row = invert_cdf(cdf_, share).first / columns;
    return widest_ * static_cast<float>(row + 1) / rows;
}

Beam::Ray Beam::sample(const Vector2& u) const {
    const auto [cell, across] = invert_cdf(cdf_, u.x());
    const float low = drop_at(cell / columns), high = drop_at(cell / columns + 1);
    return {beam_direction(std::lerp(low, high, u.y()), (static_cast<float>(cell % columns) + across) / columns),
            (cdf_[cell] - (cell > 0 ? cdf_[cell - 1] : 0)) * columns / (2 * pi * (high - low))};
}

Light plain_stand_in(const Light& light) {
    Light plain = light;
    plain.ies = plain.cookie = nullptr;
    Color flux = Color::Zero();  // For each unit of the intensity.
    if (light.type == LightType::area) {
        flux.setConstant(pi * AreaLamp(light).area());
        plain.type = LightType::spot, plain.inner_cone = pi / 4, plain.outer_cone = pi / 2;
    } else if (light.ies || light.cookie) {
        const Beam beam(light);
        flux = beam.flux();
        if (const float angle = beam.angle_holding(0.95f); light.ies && angle < pi / 2)
            plain.type = LightType::spot, plain.inner_cone = 0, plain.outer_cone = angle;
    } else {
        return light;
    }
    plain.color = to_rgb(to_eigen(light.color) * flux / Beam(plain).flux());
    return plain;
}

}  // namespace libprobe::bake
