#pragma once

#include "lights/light_sample.hpp"

namespace libprobe::bake {

/// The shape of an area lamp.
class AreaLamp {
public:
    /// Keeps a reference to `light`.
    explicit AreaLamp(const Light& light);

    [[nodiscard]] float area() const;
    [[nodiscard]] Bounds bounds() const;
    /// Uniform over it, and just in front of it, so clear of a wall that it lies on.
    [[nodiscard]] Vector3 point(const Vector2& u) const;

    /// One direction toward it. The `light` is the solid angle that it stands for, in each channel.
    [[nodiscard]] LightSample sample(const Vector3& position, const Vector2& u) const;

private:
    /// From -1 to 1 along each side.
    [[nodiscard]] Vector2 place(const Vector2& u) const;

    const Light& light_;
    Vector3 right_, up_, forward_;
    Vector2 half_;    ///< Of its size.
    float rounding_;  ///< Metres.
};

}  // namespace libprobe::bake
