#include "space/survey.hpp"

#include <vector>

#include "space/light_search.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

/// Free probes among furniture see up to a quarter back faces. Buried ones also see the fronts of overlapping solids.
constexpr float suspect_back_faces = 0.35f;
/// Metres. A space whose median chord is shorter holds no character.
constexpr float least_room_chord = 1.2f;
constexpr int cramped_steps = 64, roomy_steps = 256;
/// Fewer rays or walks that reach light than this are taken for a crack in a solid.
constexpr int escapes_past_cracks = 4;
constexpr std::size_t nearest_lamps = 8;

/// A Fibonacci spiral over a hemisphere, tilted so that no direction lies along a level's axes.
const std::array<Vector3, Survey::ray_count / 2> survey_axes = [] {
    const Frame frame(Vector3(0.21f, 0.93f, 0.30f).normalized());
    std::array<Vector3, Survey::ray_count / 2> axes;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const float z = (i + 0.5f) / axes.size(), ring = std::sqrt(1 - z * z), angle = 2.39996323f * i;
        axes[i] = frame.to_world({ring * std::cos(angle), ring * std::sin(angle), z});
    }
    return axes;
}();

std::vector<Vec3> lamps_near(std::span<const Vec3> lamps, const Vec3& point) {
    std::vector<Vec3> nearest(std::min(lamps.size(), nearest_lamps));
    const auto squared_distance = [&](const Vec3& lamp) { return dot(lamp - point, lamp - point); };
    std::ranges::partial_sort_copy(lamps, nearest, {}, squared_distance, squared_distance);
    return nearest;
}

/// Over a floor that has no room under it, as a roof would.
bool is_over_ground(const Space& space, const Vector3& point) {
    const auto floor = space.geometry.intersect({point, -Vector3::UnitY()}, Surfaces::solid);
    return floor &&
           !has_floor(space.geometry, point - (floor->distance + least_room_chord * space.unit) * Vector3::UnitY());
}

}  // namespace

Survey::Survey(const Space& space, const Vector3& point) : space_(space), point_(point) {
    int two_sided_backs = 0, two_sided_ceilings = 0;
    for (int i = 0; i < ray_count; ++i) {
        Sight& sight = sights_[i];
        sight.direction = survey_axes[i / 2] * (i % 2 ? -1 : 1);
        const auto hit = space.geometry.intersect({point, sight.direction}, Surfaces::solid);
        if (!hit) {
            ++escapes_;
            continue;
        }
        const bool behind = hit->normal.dot(sight.direction) > 0;
        const Material& material = space.geometry.material(hit->id.instance);
        sight.distance = hit->distance;
        sight.normal = hit->normal * (behind ? -1 : 1);
        back_faces_ += behind && !emits_toward(material, true);
        culled_faces_ += behind && !material.double_sided;
        backed_faces_ += hit->is_backed && !emits_toward(material, false);
        two_sided_backs += behind && material.double_sided && !emits_toward(material, true);
        two_sided_ceilings +=
            !behind && material.double_sided && sight.normal.y() < 0 && is_level_surface(sight.normal);
    }
    // The winding of a double-sided surface shows nowhere, so outdoors it is overruled by which way is up.
    if (escapes_ < escapes_past_cracks) return;
    if (two_sided_backs > 0 && is_over_ground(space, point)) back_faces_ -= two_sided_backs;
    if (two_sided_ceilings > 0 && !has_floor(space.geometry, point)) back_faces_ += two_sided_ceilings;
}

float Survey::clearance() const {
    return std::ranges::min(sights_, {}, &Sight::distance).distance;
}

float Survey::chord(float share) const {
    std::array<float, ray_count / 2> chords;
    for (std::size_t i = 0; i < chords.size(); ++i) chords[i] = sights_[2 * i].distance + sights_[2 * i + 1].distance;
    const auto chosen = chords.begin() + static_cast<int>(share * (chords.size() - 1));
    std::nth_element(chords.begin(), chosen, chords.end());
    return *chosen;
}

bool Survey::behind_scenery() const {
    return escapes_ >= escapes_past_cracks && back_faces_ > ray_count - escapes_ - back_faces_;
}

bool Survey::is_suspect() const {
    // From within a block, the blocks that touch it show their fronts.
    return back_faces_ + backed_faces_ >= suspect_back_faces * ray_count && escapes_ < escapes_past_cracks;
}

bool Survey::buried() const {
    if (!is_suspect()) return false;
    // A large double-sided solid cannot be told from a dark room that is wound outward, so it counts as one. Faces
    // that an engine would cull enclose no room that a player is meant to see, unless it is lit.
    const bool cramped = chord(0.5f) < least_room_chord;
    if (!cramped && 2 * culled_faces_ <= ray_count) return false;
    return !finds_light(cramped ? cramped_steps : roomy_steps);
}

bool Survey::is_conclusive() const {
    return 2 * culled_faces_ > ray_count || chord(0.8f) < least_room_chord;
}

bool Survey::may_be_buried() const {
    // A block that is sunk in the ground shows the ground's front.
    return escapes_ == 0 && 2 * back_faces_ > ray_count && !finds_light(roomy_steps);
}

bool Survey::finds_light(int steps) const {
    const std::vector<Vec3> lamps = lamps_near(space_.lamps, to_vec3(point_));
    if (std::ranges::any_of(lamps, [&](const Vec3& lamp) { return !space_.blocked(point_, to_eigen(lamp)); }))
        return true;
    return walks_find_light(space_, point_, {steps, escapes_past_cracks, lamps});
}

bool Survey::is_free() const {
    constexpr float least_clearance = 0.15f;
    return clearance() >= least_clearance * space_.unit && !behind_scenery() && !buried();
}

}  // namespace libprobe::bake
