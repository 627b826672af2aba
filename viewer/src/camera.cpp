#include "camera.hpp"

namespace libprobe::viewer {

Matrix3 Camera::rotation() const {
    return Matrix3(Eigen::AngleAxisf(yaw, Vector3::UnitY()) * Eigen::AngleAxisf(pitch, Vector3::UnitX()));
}

void Camera::look_along(const Vector3& direction) {
    yaw = std::atan2(0 - direction.x(), 0 - direction.z());  // Straight down gives 0, where -0 would give -pi.
    pitch = std::atan2(direction.y(), std::hypot(direction.x(), direction.z()));
}

void Camera::turn(float by_yaw, float by_pitch) {
    yaw += by_yaw;
    pitch = std::clamp(pitch + by_pitch, -pi / 2, pi / 2);
}

void Camera::orbit(float by_yaw, float by_pitch) {
    const Vector3 center = pivot();
    turn(by_yaw, by_pitch);
    eye = center - orbit_radius * forward();
}

Matrix4 Camera::clip_from_offset(float aspect) const {
    Matrix4 view = Matrix4::Identity();
    view.topLeftCorner<3, 3>() = rotation().transpose();
    // The further away the subject, the further the near plane can be, and depth keeps its precision.
    return perspective(vertical_fov, aspect, 0.02f * orbit_radius) * view;
}

Matrix3 Camera::direction_from_screen(float aspect) const {
    const float half_height = std::tan(vertical_fov / 2);
    return rotation() * Vector3(half_height * aspect, half_height, -1).asDiagonal();
}

Ray Camera::ray_through(const Vector2& screen, float aspect) const {
    return {eye, (direction_from_screen(aspect) * Vector3(screen.x(), screen.y(), 1)).normalized()};
}

std::optional<Vector2> Camera::project(const Vector3& point, float aspect) const {
    const Vector4 clip = clip_from_offset(aspect) * join(point - eye, 1);
    if (clip.w() <= 0) return std::nullopt;
    return Vector2(clip.x(), clip.y()) / clip.w();
}

Matrix4 perspective(float vertical_fov, float aspect, float near) {
    const float zoom = 1 / std::tan(vertical_fov / 2);
    Matrix4 matrix;
    matrix << zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -1, -2 * near, 0, 0, -1, 0;
    return matrix;
}

Camera framing(Camera camera, const Bounds& bounds, float aspect, float pitch) {
    camera.pitch = pitch;
    const float half_height = std::tan(camera.vertical_fov / 2);
    camera.orbit_radius = 0.01f;
    for (int i = 0; i < 8; ++i) {
        const Vector3 corner =
            camera.rotation().transpose() * (bounds.corner(static_cast<Bounds::CornerType>(i)) - bounds.center());
        const float extent = std::max(std::abs(corner.x()) / aspect, std::abs(corner.y()));
        camera.orbit_radius = std::max(camera.orbit_radius, corner.z() + 1.05f * extent / half_height);
    }
    camera.eye = bounds.center() - camera.orbit_radius * camera.forward();
    return camera;
}

}  // namespace libprobe::viewer
