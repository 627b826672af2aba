#pragma once

#include <optional>

#include "math.hpp"

namespace libprobe::viewer {

/// A level pinhole camera. Points on the screen run from (-1, -1) at the bottom left to (1, 1) at the top right.
struct Camera {
    Vector3 eye = Vector3::Zero();
    float yaw = 0;    ///< Radians about +Y; at 0 it looks along -Z.
    float pitch = 0;  ///< Radians above the horizon.
    float vertical_fov = 55 * degree;
    float orbit_radius = 3;  ///< Metres ahead to the point that it orbits.

    /// From the camera's axes (right, up, back) to the world's.
    [[nodiscard]] Matrix3 rotation() const;
    [[nodiscard]] Vector3 forward() const { return -rotation().col(2); }
    [[nodiscard]] Vector3 pivot() const { return eye + orbit_radius * forward(); }

    void look_along(const Vector3& direction);
    void turn(float by_yaw, float by_pitch);
    void orbit(float by_yaw, float by_pitch);

    /// To clip space from a point's offset from the eye: offsets keep their precision far from the origin.
    [[nodiscard]] Matrix4 clip_from_offset(float aspect) const;
    /// From (x, y, 1), a point on the screen, to the direction seen there, not normalized.
    [[nodiscard]] Matrix3 direction_from_screen(float aspect) const;
    [[nodiscard]] Ray ray_through(const Vector2& screen, float aspect) const;
    /// Nothing for a point behind the camera.
    [[nodiscard]] std::optional<Vector2> project(const Vector3& point, float aspect) const;

    bool operator==(const Camera&) const = default;
};

/// OpenGL's projection for a view along -Z, with no far plane.
[[nodiscard]] Matrix4 perspective(float vertical_fov, float aspect, float near);

/// Looks at all of `bounds`, from the side that `camera` is on.
[[nodiscard]] Camera framing(Camera camera, const Bounds& bounds, float aspect, float pitch = -40 * degree);

}  // namespace libprobe::viewer
