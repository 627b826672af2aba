#pragma once

// The IES profile and the cookie of a lamp.

#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// What the two make of the light that leaves along the unit vector `outward`.
[[nodiscard]] Color image_tint(const Light& light, const Vector3& outward);

/// The curve of KHR_lights_punctual, or 1 for a point light.
[[nodiscard]] float cone_fade(const Light& light, const Vector3& outward);

/// Where a point or spot light with an image sends its light, as a table over directions.
class Beam {
public:
    /// Of its shape alone: it leaves out the colour and the intensity, and is the same however the lamp is turned.
    explicit Beam(const Light& light);

    /// Lumens for each candela of the lamp's intensity.
    [[nodiscard]] const Color& flux() const { return flux_; }
    /// The angle from the axis within which `share` of that leaves. For 1, no light at all leaves beyond it.
    [[nodiscard]] float angle_holding(float share) const;

    struct Ray {
        Vector3 direction;  ///< Along the `right`, `up` and `forward` of the lamp's frame.
        float density;      ///< Per steradian.
    };
    /// Only if there is any flux.
    [[nodiscard]] Ray sample(const Vector2& u) const;

private:
    static constexpr std::size_t rows = 360, columns = 32;

    [[nodiscard]] float drop_at(std::size_t row) const;

    float widest_;            ///< The angle from the axis at which the rows end.
    std::vector<float> cdf_;  ///< By row and column.
    Color flux_ = Color::Zero();
};

/// The spot or point light that is most like `light`, and has its flux, for an engine that has no others.
[[nodiscard]] Light plain_stand_in(const Light& light);

}  // namespace libprobe::bake
