#pragma once

// Where the sun stands at each hour, and how the light groups of a day mix to its light.

#include <cstdint>
#include <span>

#include "libprobe/types.hpp"

namespace libprobe {

/// Its groups are `steps` white suns of `lux`, at even steps of time, and then the sky. Angles are in radians, and
/// hours are solar time.
struct SunPath {
    static constexpr std::uint32_t min_steps = 2, max_steps = 96;

    std::uint32_t first_group = 0, steps = 0;
    float latitude = 0, declination = 0;
    float north = 0;  ///< From -Z about +Y.
    float lux = 0;

    /// Toward the sun, of unit length.
    [[nodiscard]] Vec3 direction(float hour) const noexcept;
    /// The first and the last sun stand a little over the horizon. All are at noon if it never gets so high.
    [[nodiscard]] float hour_of(std::uint32_t step) const noexcept;
    /// The share of its light that the air lets through.
    [[nodiscard]] Rgb tint(float hour) const noexcept;
    /// Sets those of `weights` that are its own.
    void weigh(float hour, std::span<Rgb> weights) const noexcept;
};

/// Of the sun, on a day of the year from 1 to 366.
[[nodiscard]] float sun_declination(std::uint32_t day) noexcept;

}  // namespace libprobe
