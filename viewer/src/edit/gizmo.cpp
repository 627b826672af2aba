#include "edit/gizmo.hpp"

namespace libprobe::viewer {
namespace {

/// Metres along the line through `point` to where it comes nearest to the ray. Nothing where that is behind the eye.
std::optional<float> nearest_along(const Vector3& point, const Vector3& along, const Ray& ray) {
    const Vector3 offset = ray.origin - point;
    const float cosine = along.dot(ray.direction), sine_squared = 1 - cosine * cosine;
    if (sine_squared < 1e-4f) return std::nullopt;
    const float metres = (offset.dot(along) - cosine * offset.dot(ray.direction)) / sine_squared;
    return (metres * along - offset).dot(ray.direction) > 0 ? std::optional(metres) : std::nullopt;
}

Vector3 on_plane(const Vector3& point, const Vector3& normal, const Ray& ray) {
    constexpr float flattest = 0.05f;
    const float cosine = ray.direction.dot(normal);
    return ray.origin +
           std::abs((point - ray.origin).dot(normal)) / std::max(std::abs(cosine), flattest) * ray.direction;
}

/// The handle moves on a sphere about the centre, and keeps to the half that it was on.
Vector3 aimed(const Vector3& center, const Vector3& handle, const Ray& ray) {
    const Vector3 nearest = ray.origin + (center - ray.origin).dot(ray.direction) * ray.direction - center;
    const float depth = std::sqrt(std::max(0.0f, (handle - center).squaredNorm() - nearest.squaredNorm()));
    return (nearest + std::copysign(depth, (handle - center).dot(center - ray.origin)) * ray.direction).normalized();
}

}  // namespace

std::vector<Handle> handles_of(const Shape& shape, const Camera& camera) {
    constexpr float arrow_share = 0.3f, steepest_cosine = 0.98f;
    const float length = arrow_share * (shape.center - camera.eye).norm() * std::tan(camera.vertical_fov / 2);
    std::vector<Handle> handles;
    const auto add_slider = [&](const Handle& handle) {
        if (std::abs(handle.along.dot((handle.point - camera.eye).normalized())) < steepest_cosine)
            handles.push_back(handle);
    };
    if (shape.capture) handles.push_back({Handle::Kind::capture, *shape.capture});
    if (shape.direction) handles.push_back({Handle::Kind::aim, shape.center + 1.5f * length * *shape.direction});
    if (!shape.has_place) return handles;
    if (!shape.half_size) handles.push_back({Handle::Kind::center, shape.center});
    if (shape.capture)
        handles.push_back({Handle::Kind::turn, shape.center + shape.turn * Vector3(-length, 0, -length)});
    for (int axis = 0; axis < 3; ++axis) {
        add_slider({Handle::Kind::arrow, shape.center + length * Vector3::Unit(axis), Vector3::Unit(axis), axis});
        if (!shape.half_size) continue;
        for (const float side : {-1.0f, 1.0f}) {
            const Vector3 outward = shape.turn * (side * Vector3::Unit(axis));
            add_slider({Handle::Kind::face, shape.center + (*shape.half_size)[axis] * outward, outward, axis});
        }
    }
    return handles;
}

float pixels_between(const Vector3& point, const Vector2& cursor, const Camera& camera, Size screen) {
    const std::optional<Vector2> seen = camera.project(point, screen.aspect());
    return seen ? (*seen - cursor).cwiseProduct(Vector2(screen.width, screen.height) / 2).norm() : infinity;
}

std::optional<Handle> handle_at(const Shape& shape, const Camera& camera, const Vector2& cursor, Size screen) {
    std::optional<Handle> nearest;
    float least = reach_in_pixels;
    for (const Handle& handle : handles_of(shape, camera)) {
        float pixels = pixels_between(handle.point, cursor, camera, screen);
        // An arrow can be held by its shaft too, unless another handle lies on that.
        for (int step = 4; handle.kind == Handle::Kind::arrow && step < 16; ++step) {
            const Vector3 shaft = shape.center + (handle.point - shape.center) * (step / 16.0f);
            pixels = std::min(pixels, reach_in_pixels / 2 + pixels_between(shaft, cursor, camera, screen) / 2);
        }
        if (pixels < least) nearest = handle, least = pixels;
    }
    return nearest;
}

Shape dragged(Shape shape, const Handle& handle, const Ray& from, const Ray& to) {
    const auto start = nearest_along(handle.point, handle.along, from),
               end = nearest_along(handle.point, handle.along, to);
    const float slid = start && end ? *end - *start : 0;
    const Vector3 across = on_plane(handle.point, from.direction, to) - on_plane(handle.point, from.direction, from);
    switch (handle.kind) {
        case Handle::Kind::center:
            shape.center += across;
            break;
        case Handle::Kind::arrow:
            shape.center += slid * handle.along;
            if (shape.capture) *shape.capture += slid * handle.along;
            break;
        case Handle::Kind::face: {
            constexpr float thinnest = 0.05f;
            float& half = (*shape.half_size)[handle.axis];
            const float growth = std::max(slid / 2, std::min(thinnest / 2, half) - half);
            half += growth;
            shape.center += growth * handle.along;
            break;
        }
        case Handle::Kind::aim:
            shape.direction = aimed(shape.center, handle.point, to);
            break;
        case Handle::Kind::turn: {
            const auto heading = [&](const Ray& ray) {
                const Vector3 offset = aimed(shape.center, handle.point, ray);
                return std::atan2(offset.x(), offset.z());
            };
            shape.turn = Eigen::AngleAxisf(heading(to) - heading(from), Vector3::UnitY()) * shape.turn;
            break;
        }
        case Handle::Kind::capture:
            *shape.capture += across;
            break;
    }
    return shape;
}

}  // namespace libprobe::viewer
