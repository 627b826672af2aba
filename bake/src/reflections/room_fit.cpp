#include "reflections/room_fit.hpp"

#include <array>

#include "trace/sampler.hpp"
#include "trace/sampling.hpp"

namespace libprobe::bake {
namespace {

const Material& material_of_instance(const Scene& scene, std::uint32_t instance) {
    return scene.materials[scene.meshes[scene.instances[instance].mesh].material];
}

/// Where a box ends if nothing ends it: the level, with room to stand on its top and to walk around it.
Bounds open_air_bounds(const Geometry& geometry) {
    const float size = geometry.bounds().diagonal().norm();
    return {geometry.bounds().min() - Vector3::Constant(size / 10),
            geometry.bounds().max() + Vector3(size / 10, size / 2, size / 10)};
}

/// 2 * axis, plus 1 for the positive direction.
int nearest_side(const Vector3& direction) {
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return 2 * axis + (direction[axis] > 0 ? 1 : 0);
}

/// Fits a box around the origin. Each ray votes on the side that its surface faces from, with its distance along that
/// axis. The side lies a little beyond the median vote: past furniture, and short of what shows through doors.
class Ballot {
public:
    /// The sky above a garden wall does not open its side.
    void add_sky(const Vector3& direction) {
        votes_[nearest_side(direction.y() > 0.1f ? Vector3::UnitY() : direction)].push_back({infinity});
    }

    void add_surface(const Vector3& point, const Vector3& outward_normal) {
        const int side = nearest_side(outward_normal), axis = side / 2;
        const float distance = side % 2 == 1 ? point[axis] : -point[axis];
        if (distance > 0) votes_[side].push_back({distance, point});
        if (axis == 1) return;
        walls_ += 1;
        if (std::abs(outward_normal[axis]) < 0.98f) oblique_walls_ += 1;
    }

    /// Infinite on its open sides.
    Bounds box() {
        std::array<float, 6> reach{};
        std::array<Bounds, 6> surfaces;  // What was found on each side.
        for (int side = 0; side < 6; ++side) {
            reach[side] = count(side);
            for (const Vote& vote : votes_[side]) {
                if (std::abs(vote.distance - reach[side]) < reach[side] / 10) surfaces[side].extend(vote.point);
            }
        }
        Bounds box(Vector3(-reach[0], -reach[2], -reach[4]), Vector3(reach[1], reach[3], reach[5]));
        // A porch ends with its roof, and an alley with its walls.
        for (const int axis : {0, 2}) {
            const int across = 2 * (2 - axis);
            Bounds shelter = surfaces[3];
            if (reach[across] < infinity && reach[across + 1] < infinity) {
                shelter.extend(surfaces[across]).extend(surfaces[across + 1]);
            }
            if (shelter.isEmpty()) continue;
            if (reach[2 * axis] == infinity) box.min()[axis] = std::min(0.0f, shelter.min()[axis]);
            if (reach[2 * axis + 1] == infinity) box.max()[axis] = std::max(0.0f, shelter.max()[axis]);
        }
        return box;
    }

private:
    struct Vote {
        float distance = 0;
        Vector3 point = Vector3::Zero();
    };

    float count(int side) {
        std::vector<Vote>& votes = votes_[side];
        if (votes.empty()) return infinity;
        // A skylight does not open a ceiling, although the sky through every door and window votes with it.
        const auto is_sky = [](const Vote& vote) { return vote.distance == infinity; };
        if (side == 3 && 2 * std::count_if(votes.begin(), votes.end(), is_sky) < std::ssize(votes)) {
            std::erase_if(votes, is_sky);
        }
        // A round or turned room has no wall at any one distance, and its box must reach into the corners.
        const float quantile = side / 2 != 1 && oblique_walls_ > 0.8f * walls_ ? 0.97f : 0.65f;
        const auto chosen = votes.begin() + static_cast<int>(quantile * static_cast<float>(votes.size()));
        std::nth_element(votes.begin(), chosen, votes.end(),
                         [](const Vote& a, const Vote& b) { return a.distance < b.distance; });
        return chosen->distance;
    }

    std::array<std::vector<Vote>, 6> votes_;
    float walls_ = 0, oblique_walls_ = 0;
};

/// Calls `visit(corners, area_vector)` for the solid triangles; the vector points to the front. In a very large level,
/// one triangle of a dense mesh stands for several.
template <class Visit>
void visit_solid_area(const Geometry& geometry, const Visit& visit) {
    const Scene& scene = geometry.scene();
    const std::size_t budget = std::max<std::size_t>(64, 4'000'000 / scene.instances.size());
    for (std::uint32_t instance = 0; instance < scene.instances.size(); ++instance) {
        const Material& material = material_of_instance(scene, instance);
        if (material.alpha_mode != AlphaMode::opaque || material.transmission > 0) continue;
        const std::size_t triangles = scene.meshes[scene.instances[instance].mesh].triangles.size();
        const std::uint32_t stride = triangles / budget + 1;
        const float scale = (geometry.is_mirrored(instance) ? -0.5f : 0.5f) * static_cast<float>(stride);
        for (std::uint32_t triangle = 0; triangle < triangles; triangle += stride) {
            const auto corners = geometry.corners({instance, triangle});
            visit(corners, Vector3((corners[1] - corners[0]).cross(corners[2] - corners[0]) * scale));
        }
    }
}

bool is_level_surface(const Vector3& normal) {
    return normal.y() * normal.y() > normal.squaredNorm() / 2;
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

RoomFit fit_room(const Geometry& geometry, const Vector3& position, int rays) {
    RoomFit room{.position = to_vec3(position), .clearance = infinity};
    Ballot ballot;
    float hits = 0;
    for (int i = 0; i < rays; ++i) {
        const Vector3 direction = sample_sphere(Sampler(0, i).next_2d());
        const auto hit = geometry.intersect({position, direction}, Surfaces::solid);
        if (!hit) {
            ballot.add_sky(direction);
            continue;
        }
        const bool is_back = hit->normal.dot(direction) > 0;
        ballot.add_surface(direction * hit->distance, is_back ? hit->normal : Vector3(-hit->normal));
        hits += 1;
        if (is_back) room.back_faces += 1;
        if (is_back && !material_of_instance(geometry.scene(), hit->id.instance).double_sided) room.hidden_faces += 1;
        room.clearance = std::min(room.clearance, hit->distance);
    }
    room.has_floor = geometry.occluded({position, -Vector3::UnitY()}, Surfaces::solid);
    room.enclosure = hits / static_cast<float>(rays);
    room.back_faces /= std::max(hits, 1.0f);
    room.hidden_faces /= std::max(hits, 1.0f);
    room.box = to_box(ballot.box().translate(position).intersection(open_air_bounds(geometry).extend(position)));
    return room;
}

RoomFit recentre_room(const Geometry& geometry, const RoomFit& room, int rays) {
    const Bounds box = to_eigen(room.box);
    const Vector3 start = to_eigen(room.position);
    Vector3 middle = box.center();
    middle.y() = std::min(middle.y(), box.min().y() + eye_height);
    const float wanted_clearance = std::min({room.clearance, box.sizes().minCoeff() / 4, eye_height / 2});
    for (const float share : {1.0f, 0.7f, 0.4f}) {
        const Vector3 move = (middle - start) * share;
        if (!(move.norm() > 0)) break;
        if (geometry.occluded({start, move.normalized(), move.norm()}, Surfaces::solid)) continue;
        const RoomFit moved = fit_room(geometry, start + move, rays);
        if (moved.clearance >= wanted_clearance && moved.has_floor == room.has_floor &&
            to_eigen(moved.box).contains(start))
            return moved;
    }
    return room;
}

std::vector<Vector3> scatter_in_free_space(const Geometry& geometry, std::uint32_t count) {
    std::vector<Vector3> points;
    if (geometry.bounds().isEmpty()) return points;
    std::array<double, 2> total{}, passed{0.5, 0.5};  // Walls, then floors.
    visit_solid_area(geometry, [&](const auto&, const Vector3& area) { total[is_level_surface(area)] += area.norm(); });
    visit_solid_area(geometry, [&](const std::array<Vector3, 3>& corners, const Vector3& area) {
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
