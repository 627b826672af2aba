#include "lights/lamp_seat.hpp"

#include "lights/area_lamp.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint32_t seat_lines = 32;
/// Metres. Between back faces that are nearer together than this lies a solid, and no room that is wound outward.
constexpr float thickest_solid = 1.2f;
/// Metres. A lamp that is farther than this behind a lone sheet is meant to light that side.
constexpr float deepest_behind_sheet = 0.03f;

/// Metres that are clear of a surface at `point`, whatever the rounding.
float hair_at(const Vector3& point) {
    return 1e-4f + 0x1p-20f * point.cwiseAbs().maxCoeff();
}

bool may_touch(const Geometry& geometry, const Vector3& centre, float radius) {
    return geometry.any_triangle(centre, radius, [&](TriangleId id) {
        const auto [a, b, c] = geometry.corners(id);
        const Vector3 normal = (b - a).cross(c - a);
        return Bounds(a).extend(b).extend(c).exteriorDistance(centre) <= radius &&
               !(std::abs(normal.dot(centre - a)) > radius * normal.norm());
    });
}

/// What rays in opposite pairs find around a point.
struct LampSurroundings {
    std::uint32_t hits = 0, back_faces = 0, culled_faces = 0, short_lines = 0;
    float farthest = 0;
    /// Along the normal, to the plane of the nearest surface, which is `depth` away. Zero if that shows its front.
    Vector3 way_out = Vector3::Zero();
    float depth = infinity;

    LampSurroundings(const Geometry& geometry, const Vector3& point) {
        for (std::uint32_t line = 0; line < seat_lines; ++line) {
            const Vector3 direction = sample_sphere(Sampler(0, line).next_2d());
            const float ahead = look(geometry, {point, direction}), behind = look(geometry, {point, -direction});
            farthest = std::max({farthest, ahead, behind});
            short_lines += ahead + behind < thickest_solid;
        }
    }

    /// Whether the point is within a solid, or just behind a face that an engine would not draw from there.
    [[nodiscard]] bool is_sunk() const {
        if (4 * back_faces < 3 * hits) return false;
        return 2 * short_lines > seat_lines || (4 * culled_faces >= 3 * hits && depth < deepest_behind_sheet);
    }

private:
    float look(const Geometry& geometry, const Ray& ray) {
        const auto hit = geometry.intersect(ray, Surfaces::solid);
        if (!hit) return infinity;
        const float cosine = hit->normal.dot(ray.direction);
        ++hits;
        back_faces += cosine > 0;
        culled_faces += cosine > 0 && !geometry.material(hit->id.instance).double_sided;
        if (hit->distance < nearest_) {
            nearest_ = hit->distance;
            depth = hit->distance * std::abs(cosine);
            way_out = cosine > 0 ? hit->normal : Vector3::Zero();
        }
        return hit->distance;
    }

    float nearest_ = infinity;
};

}  // namespace

bool LampSeat::shines_at(const Geometry& geometry, const Vector3& point) const {
    const float distance = (heart - point).norm();
    return distance <= bulb ||
           !geometry.occluded({point, (heart - point) / distance, distance - bulb}, Surfaces::solid);
}

LampSeat find_seat(const Geometry& geometry, const Light& lamp) {
    const Vector3 position = to_eigen(lamp.position);
    const float hair = hair_at(position);
    if (!may_touch(geometry, position, lamp.radius + hair)) return {position};

    // Lamps are often put exactly on a surface, where rays cannot tell its sides apart.
    LampSeat seat{.heart = position + Vector3(0.53f, -0.71f, 0.47f) * hair, .is_clear = false};
    const LampSurroundings around(geometry, seat.heart);
    if (around.farthest < lamp.radius) {
        constexpr float corners = 1.25f;  // Of a bulb, which no ray may have met.
        seat.bulb = std::min(lamp.radius, corners * around.farthest);
    } else if (around.depth < 2 * hair || (around.depth < lamp.radius && around.is_sunk())) {
        seat.heart += around.way_out * (around.depth + hair);
    }
    return seat;
}

std::vector<Vec3> lamp_outlets(const Geometry& geometry, std::span<const Light> lights) {
    std::vector<Vec3> outlets;
    for (const Light& light : lights) {
        // The middle of each ninth, since it may reach into several rooms.
        for (int row = 0; row < 3 && light.type == LightType::area; ++row) {
            for (int column = 0; column < 3; ++column)
                outlets.push_back(to_vec3(AreaLamp(light).point(Vector2(2 * column + 1, 2 * row + 1) / 6)));
        }
        if (light.type == LightType::directional || light.type == LightType::area) continue;
        const LampSeat seat = find_seat(geometry, light);
        if (seat.bulb == 0) outlets.push_back(to_vec3(seat.heart));
        for (int side = 0; side < 6 && seat.bulb > 0; ++side)
            outlets.push_back(to_vec3(seat.heart + Vector3::Unit(side / 2) * (side % 2 == 0 ? seat.bulb : -seat.bulb)));
    }
    return outlets;
}

}  // namespace libprobe::bake
