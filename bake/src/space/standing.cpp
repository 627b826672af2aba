#include "space/standing.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// Calls `visit(corners, area_vector)` for the solid triangles; the vector points to the front. In a very large level,
/// one triangle of a dense mesh stands for several.
template <class Visit>
void visit_solid_area(const Geometry& geometry, const std::vector<bool>& skipped, const Visit& visit) {
    const Scene& scene = geometry.scene();
    const std::size_t budget = std::max<std::size_t>(64, 4'000'000 / scene.instances.size());
    for (std::uint32_t instance = 0; instance < scene.instances.size(); ++instance) {
        if (!skipped.empty() && skipped[instance]) continue;
        const std::size_t triangles = scene.meshes[scene.instances[instance].mesh].triangles.size();
        const std::uint32_t stride = triangles / budget + 1;
        const float scale = (geometry.is_mirrored(instance) ? -0.5f : 0.5f) * static_cast<float>(stride);
        for (std::uint32_t triangle = 0; triangle < triangles; triangle += stride) {
            if (!geometry.is_solid({instance, triangle})) continue;
            const auto corners = geometry.corners({instance, triangle});
            visit(corners, Vector3((corners[1] - corners[0]).cross(corners[2] - corners[0]) * scale));
        }
    }
}

/// Steps off a surface, to no further than midway to the next. Winding is a hint and no more: every level surface
/// counts as a floor, and one point in four goes behind its wall.
Vector3 step_off_surface(const Geometry& geometry, const Vector3& point, const Vector3& normal, Sampler& sampler) {
    const bool is_floor = is_level_surface(normal);
    const Vector3 away = is_floor ? Vector3::UnitY() : Vector3(sampler.next_1d() < 0.75f ? normal : -normal);
    const float reach = std::min(eye_height, geometry.bounds().diagonal().norm() / 4);
    const Vector3 start = point + away * (reach / 100);
    const auto hit = geometry.intersect({start, away, 2 * reach}, Surfaces::solid);
    return start + away * (hit ? hit->distance / 2 : reach);
}

}  // namespace

bool has_floor(const Geometry& geometry, const Vector3& point) {
    return geometry.occluded({point, -Vector3::UnitY()}, Surfaces::solid);
}

std::optional<Vector3> above_floor(const Geometry& geometry, const Vector3& point, float height) {
    constexpr float steepest_cosine = 0.9f;  // 26 degrees.
    const auto floor = geometry.intersect({point, -Vector3::UnitY()}, Surfaces::solid);
    if (!floor || std::abs(floor->normal.y()) < steepest_cosine) return std::nullopt;
    Vector3 raised = point + Vector3(0, height - floor->distance, 0);
    const Vector3 ankle = raised - Vector3(0, 0.95f * height, 0);
    if (free_distance(geometry, {ankle, Vector3::UnitY()}) < 1.2f * height) return std::nullopt;
    return raised;
}

float free_distance(const Geometry& geometry, const Ray& ray) {
    const std::optional<Hit> hit = geometry.intersect(ray, Surfaces::all_but_glass);
    return hit ? hit->distance : infinity;
}

float elbow_room(const Geometry& geometry, const Vector3& point) {
    constexpr int rays = 16;
    float nearest = infinity;
    for (int i = 0; i < rays; ++i) {
        const float angle = 2 * pi * i / rays;
        nearest = std::min(nearest, free_distance(geometry, {point, {std::sin(angle), 0, std::cos(angle)}}));
    }
    return nearest;
}

std::optional<Vector3> step_from(const Geometry& geometry, const Vector3& point, const Vector3& direction,
                                 float length) {
    const float gap = 0.01f * length + 0x1p-21f * point.cwiseAbs().maxCoeff();
    if (geometry.occluded({point + direction * gap, direction, length}, Surfaces::solid)) return std::nullopt;
    return point + direction * length;
}

StandingPlaces::StandingPlaces(const Space& space, const Bounds& within) : space_(space), within_(within) {
    if (space.geometry.bounds().isEmpty()) return;
    Bounds around = within;
    around.min().y() -= highest_standing;
    visit_solid_area(space.geometry, {}, [&](const std::array<Vector3, 3>& corners, const Vector3& area) {
        const float count = 2 * area.norm() / (corners[1] - corners[0]).cross(corners[2] - corners[0]).norm();
        if (area.norm() > 0) (is_level_surface(area) ? floors_ : walls_).add(corners, area.normalized(), around, count);
    });
    floors_.finish();
    walls_.finish();
}

std::optional<Vector3> StandingPlaces::draw(Sampler& sampler) const {
    const bool is_beside_wall = sampler.next_1d() < 0.5f && walls_.appeal() > 0;
    const Facets& facets = is_beside_wall ? walls_ : floors_;
    if (!(facets.appeal() > 0)) return std::nullopt;
    const float choice = sampler.next_1d();
    const Facets::Draw surface = facets.draw(choice, sampler.next_2d());
    const float height = std::lerp(lowest_standing, highest_standing, sampler.next_1d());
    std::optional<Vector3> point = step_from(space_.geometry, surface.point, Vector3::UnitY(), height);
    if (is_beside_wall) {
        constexpr float farthest = 3;
        point = step_from(space_.geometry, surface.point, surface.normal, std::lerp(0.2f, farthest, sampler.next_1d()));
        if (point) point = above_floor(space_.geometry, *point, height);
    }
    return point && within_.contains(*point) && Survey(space_, *point).is_free() ? point : std::nullopt;
}

std::vector<Vector3> scatter_near_surfaces(const Geometry& geometry, std::uint32_t count,
                                           const std::vector<bool>& skipped) {
    std::vector<Vector3> points;
    if (geometry.bounds().isEmpty()) return points;
    std::array<double, 2> total{}, passed{0.5, 0.5};  // Walls, then floors.
    visit_solid_area(geometry, skipped,
                     [&](const auto&, const Vector3& area) { total[is_level_surface(area)] += area.norm(); });
    visit_solid_area(geometry, skipped, [&](const std::array<Vector3, 3>& corners, const Vector3& area) {
        if (!(area.norm() > 0)) return;
        const bool kind = is_level_surface(area);
        for (passed[kind] += area.norm() / total[kind] * count / 2; passed[kind] >= 1; passed[kind] -= 1) {
            Sampler sampler(1, points.size());
            const Vector2 u = sample_triangle(sampler.next_2d());
            const Vector3 point = corners[0] + (corners[1] - corners[0]) * u.x() + (corners[2] - corners[0]) * u.y();
            points.push_back(step_off_surface(geometry, point, area.normalized(), sampler));
        }
    });
    return points;
}

}  // namespace libprobe::bake
