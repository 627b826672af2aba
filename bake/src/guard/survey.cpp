#include "guard/survey.hpp"

#include <vector>

#include "trace/sampler.hpp"
#include "trace/sampling.hpp"

namespace libprobe::bake {
namespace {

/// Free probes among furniture see up to a quarter back faces. Buried ones also see the fronts of overlapping solids.
constexpr float suspect_back_faces = 0.35f;
/// Metres. A space whose median chord is shorter holds no character.
constexpr float least_room_chord = 1.2f;
constexpr int cramped_steps = 64, roomy_steps = 512, steps_per_walk = 12;
/// Where the inside of a solid is likely, one glimpse of light is taken for a crack in it.
constexpr int glimpses_past_cracks = 4;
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

const Material& material_hit(const Geometry& geometry, const Hit& hit) {
    const Scene& scene = geometry.scene();
    return scene.materials[scene.meshes[scene.instances[hit.id.instance].mesh].material];
}

bool emits_toward(const Material& material, bool from_behind) {
    return material.emission != Rgb{} && (material.double_sided || !from_behind);
}

std::vector<Vector3> lamps_near(std::span<const Vec3> lamps, const Vector3& point) {
    std::vector<Vec3> nearest(std::min(lamps.size(), nearest_lamps));
    std::partial_sort_copy(lamps.begin(), lamps.end(), nearest.begin(), nearest.end(),
                           [&](const Vec3& a, const Vec3& b) {
                               return (to_eigen(a) - point).squaredNorm() < (to_eigen(b) - point).squaredNorm();
                           });
    std::vector<Vector3> result(nearest.size());
    std::transform(nearest.begin(), nearest.end(), result.begin(), [](const Vec3& lamp) { return to_eigen(lamp); });
    return result;
}

}  // namespace

Survey::Survey(const GuardScope& scope, const Vector3& point) : scope_(scope), point_(point) {
    for (int i = 0; i < ray_count; ++i) {
        Sight& sight = sights_[i];
        sight.direction = survey_axes[i / 2] * (i % 2 ? -1 : 1);
        const auto hit = scope.geometry.intersect({point, sight.direction}, Surfaces::solid);
        if (!hit) {
            ++escapes_;
            continue;
        }
        const bool behind = hit->normal.dot(sight.direction) > 0;
        const Material& material = material_hit(scope.geometry, *hit);
        sight.distance = hit->distance;
        sight.normal = hit->normal * (behind ? -1 : 1);
        back_faces_ += behind && !emits_toward(material, true);
        culled_faces_ += behind && !material.double_sided;
    }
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

SiteKind Survey::kind() const {
    if (back_faces() < suspect_back_faces || escapes_ >= glimpses_past_cracks) return SiteKind::traced;
    if (chord(0.5f) < least_room_chord) {
        return finds_light(cramped_steps, glimpses_past_cracks) ? SiteKind::traced : SiteKind::buried;
    }
    // An engine would cull these faces, so this is no room that a player is meant to see, unless it is lit.
    if (2 * culled_faces_ > ray_count) {
        return finds_light(roomy_steps, glimpses_past_cracks) ? SiteKind::traced : SiteKind::buried;
    }
    // A large double-sided solid and a dark room wound outward are the same thing, and black is right for both.
    return back_faces() < 0.9f || finds_light(roomy_steps, 1) ? SiteKind::traced : SiteKind::unlit;
}

bool Survey::finds_light(int steps, int needed) const {
    const std::vector<Vector3> lamps = lamps_near(scope_.lamps, point_);
    if (std::ranges::any_of(lamps, [&](const Vector3& lamp) { return !scope_.blocked(point_, lamp); })) return true;
    for (std::uint32_t walk = 0; steps > 0; ++walk) {
        Sampler sampler(0, walk);
        Ray ray{point_, sample_sphere(sampler.next_2d())};
        for (int step = 0; step < steps_per_walk; ++step) {
            --steps;
            const auto hit = scope_.geometry.intersect(ray, Surfaces::all);
            bool lit = !hit;
            if (hit) {
                const bool behind = hit->normal.dot(ray.direction) > 0;
                const Material& material = material_hit(scope_.geometry, *hit);
                // Stopping short along the ray cannot cross a second surface, as stepping off this one could.
                ray.origin += ray.direction * std::max(0.9f * hit->distance, hit->distance - 0.02f * scope_.unit);
                ray.direction = Frame(hit->normal * (behind ? -1 : 1)).to_world(sample_cosine(sampler.next_2d()));
                lit = emits_toward(material, behind) || material.transmission > 0 ||
                      material.alpha_mode == AlphaMode::blend ||
                      (!lamps.empty() && step % 2 == 0 && !scope_.blocked(ray.origin, lamps[walk % lamps.size()]));
            }
            if (lit && --needed == 0) return true;
            if (lit) break;
        }
    }
    return false;
}

}  // namespace libprobe::bake
