#include "reflections/room_fit.hpp"

#include <array>

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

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

}  // namespace

RoomFit fit_room(const Geometry& geometry, const Vector3& position, int rays) {
    RoomFit room{.position = to_vec3(position), .clearance = infinity};
    Ballot ballot;
    for (int i = 0; i < rays; ++i) {
        const Vector3 direction = sample_sphere(Sampler(0, i).next_2d());
        const auto hit = geometry.intersect({position, direction}, Surfaces::solid);
        room.enclosure.add(geometry, direction, hit);
        if (!hit) {
            ballot.add_sky(direction);
            continue;
        }
        const bool is_back = hit->normal.dot(direction) > 0;
        ballot.add_surface(direction * hit->distance, is_back ? hit->normal : Vector3(-hit->normal));
        room.clearance = std::min(room.clearance, hit->distance);
    }
    room.has_floor = has_floor(geometry, position);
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

}  // namespace libprobe::bake
