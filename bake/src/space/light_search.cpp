#include "space/light_search.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr int steps_per_walk = 8;

/// Takes `ray` to the next surface and off it again. Returns whether it met light on the way.
bool step_meets_light(const Space& space, Ray& ray, Sampler& sampler) {
    const auto hit = space.geometry.intersect(ray, Surfaces::shown);
    // Like glass, what casts no shadow may have light behind it.
    if (!hit || !space.geometry.casts_shadow(hit->id)) return true;
    const bool behind = hit->normal.dot(ray.direction) > 0;
    const Material& material = space.geometry.material(hit->id.instance);
    // Stopping short along the ray cannot cross a second surface, as stepping off this one could. A ray that grazes
    // the surface stays where it was, lest rounding put it on the far side.
    const float cosine = std::abs(hit->normal.dot(ray.direction));
    const float short_by = 2 * space.surface_gap(ray.origin + ray.direction * hit->distance) / std::max(cosine, 1e-9f);
    ray.origin += ray.direction * std::max(0.0f, hit->distance - short_by);
    ray.direction = Frame(hit->normal * (behind ? -1 : 1)).to_world(sample_cosine(sampler.next_2d()));
    return emits_toward(material, behind) || space.geometry.is_glass(hit->id.instance) ||
           material.diffuse_transmission > 0 ||
           (material.alpha_mode == AlphaMode::blend && !space.geometry.is_solid(hit->id));
}

}  // namespace

bool emits_toward(const Material& material, bool from_behind) {
    return material.emission != Rgb{} && (material.double_sided || !from_behind);
}

bool walks_find_light(const Space& space, const Vector3& point, LightSearch search) {
    const auto sees_target = [&](const Vector3& from) {
        if (search.targets.empty()) return false;
        const Vec3& target = search.targets[mix_seed(search.seed, search.steps) % search.targets.size()];
        return !space.blocked(from, to_eigen(target));
    };
    for (std::uint32_t walk = 0; search.steps > 0 && search.lit_walks > 0; ++walk) {
        Sampler sampler(search.seed, walk);
        Ray ray{point, sample_sphere(sampler.next_2d())};
        bool lit = false;
        for (int step = 0; step < steps_per_walk && !lit; ++step, --search.steps) {
            lit = step_meets_light(space, ray, sampler) || sees_target(ray.origin);
        }
        search.lit_walks -= lit;
    }
    return search.lit_walks == 0;
}

bool paths_find_light(const Tracer& tracer, const Vector3& point) {
    constexpr std::uint32_t paths = 128;
    for (std::uint32_t path = 0; path < paths; ++path) {
        Sampler sampler(2, path);
        const CameraSample sample = tracer.trace_camera_ray({point, sample_sphere(sampler.next_2d())}, sampler);
        if ((sample.emitted + sample.direct + sample.indirect).maxCoeff() > 0) return true;
    }
    return false;
}

}  // namespace libprobe::bake
