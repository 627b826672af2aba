// A lamp's light is followed through its bounces, to see whether it gets away from the lamp.

#include <map>

#include "diagnosis/examination.hpp"
#include "lights/lamp_image.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint32_t lamp_rays = 64;
/// Less than this share of a lamp's light is taken for what slips through cracks.
constexpr float least_light_out = 0.02f;

/// Where the rays that leave a lamp first land.
struct FirstHits {
    std::map<std::uint32_t, std::uint32_t> by_instance;
    std::vector<float> distances;
    std::uint32_t back_faces = 0, culled_faces = 0;
    Bounds box;
    Vector3 past_nearest = Vector3::Zero();  ///< A little way beyond the nearest surface.

    [[nodiscard]] std::uint32_t commonest() const {
        return std::ranges::max_element(by_instance, {}, [](const auto& entry) { return entry.second; })->first;
    }
};

class LampWatch {
public:
    LampWatch(const Examination& level, Report& report)
        : level_(level), report_(report), reach_(fixture_reach_in(level.geometry.bounds())) {}

    void examine_light(std::size_t index) {
        const Light light = plain_stand_in(level_.lights()[index]);
        const Vector3 position = to_eigen(light.position);
        const bool is_spot = light.type == LightType::spot;
        const Frame frame(is_spot ? to_eigen(light.direction).stableNormalized() : Vector3::UnitY());
        // The tracer lets a lamp lie exactly on a surface.
        const float gap = 1e-4f * reach_ + 0x1p-19f * position.cwiseAbs().maxCoeff();
        std::vector<Ray> rays;
        for (std::uint32_t i = 0; i < lamp_rays; ++i) {
            const Vector3 direction =
                frame.to_world(sample_cone(Sampler(1, i).next_2d(), is_spot ? 1 - std::cos(light.outer_cone) : 2));
            rays.push_back({position + gap * direction, direction});
        }
        const FirstHits hits = cast(rays);
        if (hits.distances.empty()) return;
        const bool is_trapped = traps(rays);
        if (!is_trapped && !(hits.distances.size() < lamp_rays ? is_backstage(hits, position) : is_in_solid(rays)))
            return;
        const Culprit lamp = level_.light(index);
        const std::string around = level_.node(hits.commonest()).label;
        if (is_trapped) {
            warn(report_, "lamp-enclosed", lamp.subject,
                 "{} at {} is shut in by {}, {:.2g} m away: under {:.0f}% of its light gets out. Move it, or, if that "
                 "is its bulb or shade, name the node in no_shadow_nodes.",
                 lamp.label, point_text(position), around, percentile(hits.distances, 0.5f), 100 * least_light_out);
        } else {
            warn(report_, "lamp-enclosed", lamp.subject,
                 "{} at {} is inside or behind {}, {:.2g} m deep: it shines only on the backs of faces. Move it out in "
                 "front of them.",
                 lamp.label, point_text(position), around, std::ranges::min(hits.distances));
        }
    }

    /// Returns whether there was a warning.
    bool examine_emitter(std::uint32_t instance) {
        std::vector<Ray> rays;
        const bool has_two_sides = level_.geometry.material(instance).double_sided;
        for (const SurfacePoint& point : level_.scatter(instance, lamp_rays, [](const Vector3&) { return true; })) {
            const auto i = static_cast<std::uint32_t>(rays.size());
            const Vector3 normal = has_two_sides && i % 2 == 1 ? Vector3(-point.normal) : point.normal;
            rays.push_back({point.position + (normal - point.normal) * level_.space.surface_gap(point.position),
                            Frame(normal).to_world(sample_cosine(Sampler(2, i).next_2d()))});
        }
        if (rays.empty() || !traps(rays)) return false;
        const FirstHits hits = cast(rays);
        if (hits.distances.empty()) return false;
        const Culprit lamp = level_.node(instance), around = level_.node(hits.commonest());
        warn(report_, "lamp-enclosed", lamp.subject,
             "the emissive {} at {} is shut in by {}, {:.2g} m away: under {:.0f}% of its light gets out. Turn its "
             "faces outward, or name its cover in no_shadow_nodes.",
             lamp.label, point_text(rays[0].origin), around.label == lamp.label ? "its own faces" : around.label,
             percentile(hits.distances, 0.5f), 100 * least_light_out);
        return true;
    }

private:
    [[nodiscard]] FirstHits cast(std::span<const Ray> rays) const {
        FirstHits hits;
        for (const Ray& ray : rays) {
            const auto hit = level_.blocker(ray);
            if (!hit) continue;
            const bool is_back = hit->normal.dot(ray.direction) > 0;
            ++hits.by_instance[hit->id.instance];
            hits.distances.push_back(hit->distance);
            if (hit->distance == std::ranges::min(hits.distances))
                hits.past_nearest = ray.origin + (hit->distance + reach_ / 4) * ray.direction;
            hits.back_faces += is_back;
            hits.culled_faces += is_back && !level_.geometry.material(hit->id.instance).double_sided;
            hits.box.extend(ray.origin + hit->distance * ray.direction);
        }
        return hits;
    }

    /// Each ray starts several walks, since a shade's opening may be small.
    [[nodiscard]] bool traps(std::span<const Ray> rays) const {
        constexpr std::uint32_t walks = 4 * lamp_rays;
        constexpr float spent = 0.01f, whitest = 0.9f;
        float light_out = 0;
        for (std::uint32_t walk = 0; walk < walks && light_out < least_light_out * walks; ++walk) {
            Ray ray = rays[walk % rays.size()];
            const Vector3 start = ray.origin;
            Sampler sampler(3, walk);
            for (float light = 1; light > spent;) {
                const auto hit = level_.blocker(ray);
                if (!hit || (ray.origin + hit->distance * ray.direction - start).norm() > reach_) {
                    light_out += light;
                    break;
                }
                const Surface surface = read_surface(level_.geometry, ray, *hit);
                light *= std::min(whitest, surface.base_color.maxCoeff());
                ray = bounce_off(surface, sampler);
            }
        }
        return light_out < least_light_out * walks;
    }

    /// Just outside a level that has no outside, as above a ceiling.
    [[nodiscard]] bool is_backstage(const FirstHits& hits, const Vector3& position) const {
        if (hits.back_faces < hits.distances.size() || std::ranges::min(hits.distances) > reach_) return false;
        // A shade in the open shows back faces and sky too, but has no room on its other side.
        return !level_.geometry.bounds().contains(position) ||
               Survey(level_.space, hits.past_nearest).chord(0.5f) < infinity;
    }

    /// In a wall or a block, where the light is still among back faces after many bounces. A room whose walls were
    /// never flipped shows back faces too, but it is roomy, and either much of the level or drawn from both sides.
    [[nodiscard]] bool is_in_solid(std::vector<Ray> rays) const {
        // The floor that a wall stands on shows its front.
        constexpr float most_faces = 0.6f * lamp_rays, small_share = 0.2f, cramped = 1.6f;
        constexpr std::uint32_t bounces = 12;
        FirstHits hits = cast(rays);
        if (hits.back_faces < most_faces) return false;
        for (std::uint32_t i = 0; i < lamp_rays; ++i) {
            Sampler sampler(6, i);
            for (std::uint32_t bounce = 0; bounce < bounces; ++bounce) {
                const auto hit = level_.blocker(rays[i]);
                if (hit) rays[i] = bounce_off(read_surface(level_.geometry, rays[i], *hit), sampler);
            }
        }
        hits = cast(rays);
        if (hits.back_faces < most_faces) return false;
        return percentile(hits.distances, 0.5f) < cramped * reach_ ||
               (hits.culled_faces >= most_faces && hits.box.volume() < small_share * level_.geometry.bounds().volume());
    }

    const Examination& level_;
    Report& report_;
    float reach_;
};

}  // namespace

void warn_of_enclosed_lamps(const Examination& level, Report& report) {
    constexpr std::size_t most_examined = 4096;
    LampWatch watch(level, report);
    for (const std::uint32_t index : spread_over(level.lights().size(), most_examined)) {
        const Light& light = level.lights()[index];
        if (light.type != LightType::directional && light.color * light.intensity != Rgb{}) watch.examine_light(index);
    }
    std::vector<std::uint32_t> emitters;
    for (std::uint32_t instance = 0; instance < level.scene.instances.size(); ++instance) {
        if (level.emits(instance)) emitters.push_back(instance);
    }
    std::optional<std::uint64_t> last_named;
    for (const std::uint32_t index : spread_over(emitters.size(), most_examined)) {
        const std::uint64_t node = level.node_number(emitters[index]);
        if (node != last_named && watch.examine_emitter(emitters[index])) last_named = node;
    }
}

}  // namespace libprobe::bake
