#include "guard/light_search.hpp"

#include "trace/sampler.hpp"
#include "trace/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr int steps_per_walk = 8;

/// Takes `ray` to the next surface and off it again. Returns whether it met light on the way.
bool step_meets_light(const GuardScope& scope, Ray& ray, Sampler& sampler) {
    const auto hit = scope.geometry.intersect(ray, Surfaces::all);
    if (!hit) return true;
    const bool behind = hit->normal.dot(ray.direction) > 0;
    const Material& material = material_hit(scope.geometry, *hit);
    // Stopping short along the ray cannot cross a second surface, as stepping off this one could. A ray that grazes
    // the surface stays where it was, lest rounding put it on the far side.
    const float cosine = std::abs(hit->normal.dot(ray.direction));
    const float short_by = 2 * scope.surface_gap(ray.origin + ray.direction * hit->distance) / std::max(cosine, 1e-9f);
    ray.origin += ray.direction * std::max(0.0f, hit->distance - short_by);
    ray.direction = Frame(hit->normal * (behind ? -1 : 1)).to_world(sample_cosine(sampler.next_2d()));
    return emits_toward(material, behind) || material.transmission > 0 || material.alpha_mode == AlphaMode::blend;
}

}  // namespace

const Material& material_hit(const Geometry& geometry, const Hit& hit) {
    const Scene& scene = geometry.scene();
    return scene.materials[scene.meshes[scene.instances[hit.id.instance].mesh].material];
}

bool emits_toward(const Material& material, bool from_behind) {
    return material.emission != Rgb{} && (material.double_sided || !from_behind);
}

bool finds_light(const GuardScope& scope, const Vector3& point, LightSearch search) {
    const auto sees_target = [&](const Vector3& from) {
        if (search.targets.empty()) return false;
        const Vec3& target = search.targets[mix_seed(search.seed, search.steps) % search.targets.size()];
        return !scope.blocked(from, to_eigen(target));
    };
    for (std::uint32_t walk = 0; search.steps > 0 && search.glimpses > 0; ++walk) {
        Sampler sampler(search.seed, walk);
        Ray ray{point, sample_sphere(sampler.next_2d())};
        bool lit = false;
        for (int step = 0; step < steps_per_walk && !lit; ++step, --search.steps) {
            lit = step_meets_light(scope, ray, sampler) || sees_target(ray.origin);
        }
        search.glimpses -= lit;
    }
    return search.glimpses == 0;
}

}  // namespace libprobe::bake
