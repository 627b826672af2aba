#include "reflections/room_fit.hpp"

#include <array>
#include <span>
#include <vector>

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

/// What one ray found.
struct RoomSight {
    Vector3 direction;
    float distance = infinity;
    Vector3 outward_normal = Vector3::Zero();
};

/// Radians by which most walls are turned from the axes, within an eighth of a turn. 0 if they have no common turn.
float yaw_of_walls(std::span<const RoomSight> sights) {
    constexpr float quarter = pi / 2, alike = 0.03f, least_turn = 0.005f, least_share = 0.3f, favour_of_none = 1.5f;
    struct Wall {
        float yaw, weight;
    };
    std::vector<Wall> walls;
    float total = 0;
    for (const auto& [direction, distance, normal] : sights) {
        if (distance == infinity || is_level_surface(normal)) continue;
        // Furniture is nearer than the walls.
        walls.push_back({std::atan2(normal.x(), normal.z()), distance});
        total += distance;
    }
    /// The weight of the walls that agree with `yaw`, and their mean.
    const auto poll = [&](float yaw) {
        float weight = 0, offsets = 0;
        for (const Wall& wall : walls) {
            const float offset = wall.yaw - yaw - quarter * std::floor((wall.yaw - yaw) / quarter + 0.5f);
            if (std::abs(offset) < alike) weight += wall.weight, offsets += wall.weight * offset;
        }
        return Wall{weight > 0 ? std::remainder(yaw + offsets / weight, quarter) : 0, weight};
    };
    Wall best = poll(0);
    best.weight = std::max(favour_of_none * best.weight, least_share * total);
    constexpr std::size_t trials = 24;
    for (std::size_t i = 0; i < walls.size(); i += walls.size() / trials + 1) {
        if (const Wall trial = poll(walls[i].yaw); trial.weight > best.weight) best = trial;
    }
    return std::abs(best.yaw) > least_turn && poll(best.yaw).weight > least_share * total ? best.yaw : 0;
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
        for (int side = 0; side < 6; ++side) reach[side] = count(side);
        for (const int side : {0, 1, 4, 5}) {
            const int across = side < 2 ? 4 : 0;
            reach[side] = nearest_wall(side, reach[side], (reach[across] + reach[across + 1]) * (reach[2] + reach[3]));
        }
        std::array<Bounds, 6> surfaces;  // What was found on each side.
        for (int side = 0; side < 6; ++side) {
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
        // A round room has no wall at any one distance, and its box must reach into the corners.
        const float quantile = side / 2 != 1 && oblique_walls_ > 0.8f * walls_ ? 0.97f : 0.65f;
        std::ranges::stable_sort(votes, {}, &Vote::distance);
        return votes[static_cast<std::size_t>(quantile * static_cast<float>(votes.size()))].distance;
    }

    /// The vote goes astray near a doorway, where most of it comes from the next room, and near tall furniture. A wall
    /// differs from both in that it stretches across the room's `section`, in square metres. Follows count().
    [[nodiscard]] float nearest_wall(int side, float reach, float section) const {
        constexpr float least_section_share = 0.45f, flatness = 0.02f;
        // Shares of the votes. A row of pillars has fewer than the first.
        constexpr float partition_votes = 0.25f, far_wall_votes = 0.1f;
        const auto is_wide = [&](const Bounds& hits) {
            return !hits.isEmpty() && hits.sizes().y() * hits.sizes()[side < 2 ? 2 : 0] > least_section_share * section;
        };
        const std::vector<Vote>& votes = votes_[side];
        Bounds passed;
        for (std::size_t first = 0, end = 0; first < votes.size() && votes[first].distance < infinity; first = end) {
            const bool is_beyond = votes[first].distance > reach;
            if (is_beyond && is_wide(passed)) break;
            Bounds plane;
            while (end < votes.size() && votes[end].distance <= votes[first].distance * (1 + flatness))
                plane.extend(votes[end++].point);
            const float share = static_cast<float>(end - first) / static_cast<float>(votes.size());
            if (share > (is_beyond ? far_wall_votes : partition_votes) && is_wide(plane))
                return votes[(first + end) / 2].distance;
            passed.extend(plane);
        }
        return reach;
    }

    std::array<std::vector<Vote>, 6> votes_;
    float walls_ = 0, oblique_walls_ = 0;
};

}  // namespace

Vector3 down_to_eye_height(const Scenery& scenery, const Vector3& point) {
    const auto floor = scenery.intersect({point, -Vector3::UnitY()});
    return point - Vector3::UnitY() * (floor ? std::max(0.0f, floor->distance - eye_height) : 0);
}

RoomFit fit_room(const Scenery& scenery, const Vector3& position, int rays) {
    RoomFit room{.position = to_vec3(position), .clearance = infinity};
    std::vector<RoomSight> sights(rays);
    for (int i = 0; i < rays; ++i) {
        const Vector3 direction = sights[i].direction = sample_sphere(Sampler(0, i).next_2d());
        const auto hit = scenery.intersect({position, direction});
        room.enclosure.add(scenery.geometry(), direction, hit);
        if (!hit) continue;
        sights[i] = {direction, hit->distance, hit->normal * (hit->normal.dot(direction) > 0 ? 1 : -1)};
        room.clearance = std::min(room.clearance, hit->distance);
    }
    room.has_floor = scenery.intersect({position, -Vector3::UnitY()}).has_value();

    const float yaw = yaw_of_walls(sights);
    const Eigen::Matrix3f to_room = Eigen::AngleAxisf(-yaw, Vector3::UnitY()).matrix();
    Ballot ballot;
    for (const auto& [direction, distance, normal] : sights) {
        distance == infinity ? ballot.add_sky(to_room * direction)
                             : ballot.add_surface(to_room * direction * distance, to_room * normal);
    }
    Bounds open_air = scenery.open_air().translated(-position).transformed(Affine(to_room));
    const Bounds box = ballot.box().intersection(open_air.extend(Vector3::Zero()));
    room.box = {to_vec3(position + to_room.transpose() * box.center()), to_vec3(box.sizes()), yaw};
    return room;
}

RoomFit recentre_room(const Scenery& scenery, const RoomFit& room, int rays) {
    const Vector3 start = to_eigen(room.position);
    Vector3 middle = to_eigen(room.box.center);
    middle.y() = std::min(middle.y(), room.box.bottom() + eye_height);
    const float wanted_clearance = std::min({room.clearance, room.box.least_side() / 4, eye_height / 2});
    for (const float share : {1.0f, 0.7f, 0.4f}) {
        const Vector3 move = (middle - start) * share;
        if (!(move.norm() > 0)) break;
        if (scenery.geometry().occluded({start, move.normalized(), move.norm()}, Surfaces::solid)) continue;
        const RoomFit moved = fit_room(scenery, down_to_eye_height(scenery, start + move), rays);
        if (moved.clearance >= wanted_clearance && moved.has_floor == room.has_floor && moved.box.contains(start))
            return moved;
    }
    return room;
}

}  // namespace libprobe::bake
