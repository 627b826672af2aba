#include "core/sun_path.hpp"

#include <algorithm>

#include "libprobe/vector_math.hpp"

namespace libprobe {
namespace {

constexpr float radians_per_hour = pi / 12;
/// The sine of 4 degrees. A lower sun is dimmed to a third by the air, and takes the bounce of this one.
constexpr float lowest_baked_sun = 0.07f;

float smooth_rise(float from, float to, float value) {
    const float t = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

}  // namespace

float sun_declination(std::uint32_t day) noexcept {
    constexpr float axial_tilt = 0.4091f, equinox = 80, days = 365.25f;
    return std::asin(std::sin(axial_tilt) * std::sin(2 * pi * (static_cast<float>(day) - equinox) / days));
}

Vec3 SunPath::direction(float hour) const noexcept {
    const float angle = (hour - 12) * radians_per_hour, ring = std::cos(declination), axis = std::sin(declination);
    const float east = -ring * std::sin(angle);
    const float up = std::sin(latitude) * axis + std::cos(latitude) * ring * std::cos(angle);
    const float south = std::sin(latitude) * ring * std::cos(angle) - std::cos(latitude) * axis;
    return {east * std::cos(north) + south * std::sin(north), up, south * std::cos(north) - east * std::sin(north)};
}

float SunPath::hour_of(std::uint32_t step) const noexcept {
    const float cosine = (lowest_baked_sun - std::sin(latitude) * std::sin(declination)) /
                         std::max(1e-6f, std::cos(latitude) * std::cos(declination));
    const float half_day = std::acos(std::clamp(cosine, -1.0f, 1.0f)) / radians_per_hour;
    return 12 + half_day * (2 * static_cast<float>(step) / static_cast<float>(steps - 1) - 1);
}

Rgb SunPath::tint(float hour) const noexcept {
    const float height = direction(hour).y;
    if (!(height > 0)) return {};
    // Rozenberg's air mass, and the optical depth of a clear sky for red, green and blue.
    const float extra_air = 1 / (height + 0.025f * std::exp(-11 * height)) - 1;
    constexpr Rgb depth{0.07f, 0.12f, 0.23f};
    constexpr float disc = 0.0093f;
    return Rgb{std::exp(-depth.r * extra_air), std::exp(-depth.g * extra_air), std::exp(-depth.b * extra_air)} *
           smooth_rise(0, disc, height);
}

void SunPath::weigh(float hour, std::span<Rgb> weights) const noexcept {
    hour -= 24 * std::floor(hour / 24);
    const auto last = static_cast<float>(steps - 1);
    const float place =
        std::clamp((hour - hour_of(0)) / std::max(1e-6f, hour_of(steps - 1) - hour_of(0)) * last, 0.0f, last);
    const Rgb through_air = tint(hour);
    for (std::uint32_t step = 0; step < steps; ++step)
        weights[first_group + step] = through_air * std::max(0.0f, 1 - std::abs(place - static_cast<float>(step)));
    // From the end of civil twilight, at -6 degrees, to a sun at 30.
    weights[first_group + steps] = Rgb{1, 1, 1} * smooth_rise(-0.1f, 0.5f, direction(hour).y);
}

}  // namespace libprobe
