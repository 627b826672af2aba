#include "verify/seen_points.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

// Metres.
constexpr float nearest_to_crease = 0.003f, farthest_from_crease = 0.01f;

/// An engine does not draw the back of a one-sided face.
std::optional<SeenPoint> look(const Geometry& geometry, const Ray& sight) {
    const auto hit = geometry.intersect(sight, Surfaces::all);
    if (!hit || (hit->normal.dot(sight.direction) > 0 && !geometry.material(hit->id.instance).double_sided))
        return std::nullopt;
    return SeenPoint{sight, *hit};
}

bool is_in_plane(const SeenPoint& of, const std::optional<SeenPoint>& other) {
    return other && other->normal().dot(of.normal()) > 0.95f &&
           std::abs(of.normal().dot(other->position() - of.position())) < farthest_from_crease;
}

}  // namespace

std::optional<SeenPoint> look_anywhere(const Geometry& geometry, const Vector3& eye, Sampler& sampler) {
    return look(geometry, {eye, sample_sphere(sampler.next_2d())});
}

/// Two lines of sight that land on different planes have an edge between them, which bisection finds.
std::optional<SeenPoint> look_beside_crease(const Geometry& geometry, const Vector3& eye, Sampler& sampler) {
    constexpr float widest_glance = 0.05f;  // 1 - cos, of 18 degrees.
    constexpr int halvings = 16;
    std::optional<SeenPoint> near = look_anywhere(geometry, eye, sampler);
    if (!near) return std::nullopt;
    const Vector3 start = near->sight.direction;
    Vector3 beyond = Frame(start).to_world(sample_cone(sampler.next_2d(), widest_glance));
    if (is_in_plane(*near, look(geometry, {eye, beyond}))) return std::nullopt;
    for (int i = 0; i < halvings; ++i) {
        const Vector3 between = (near->sight.direction + beyond).normalized();
        const std::optional<SeenPoint> seen = look(geometry, {eye, between});
        if (is_in_plane(*near, seen)) {
            near = seen;
        } else {
            beyond = between;
        }
    }
    // Past a silhouette, the other surface is far behind.
    const std::optional<SeenPoint> far = look(geometry, {eye, beyond});
    const Vector3 edge = near.value().position();
    if (!far || (far->position() - edge).norm() > nearest_to_crease) return std::nullopt;

    const bool takes_far = sampler.next_1d() < 0.5f;
    const SeenPoint& chosen = takes_far ? *far : near.value();
    const Vector3 along = near.value().normal().cross(far->normal());
    const Vector3 across = along.cross(chosen.normal()).stableNormalized();
    const float turn = (beyond - start).dot(across - start * start.dot(across));
    const float step = std::lerp(nearest_to_crease, farthest_from_crease, sampler.next_1d());
    const Vector3 target = edge + across * std::copysign(step, takes_far ? turn : -turn);
    const std::optional<SeenPoint> seen = look(geometry, {eye, (target - eye).normalized()});
    return along.norm() > 0.1f && seen && (seen->position() - target).norm() < nearest_to_crease / 2 ? seen
                                                                                                     : std::nullopt;
}

}  // namespace libprobe::bake
