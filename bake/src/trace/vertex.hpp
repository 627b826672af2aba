#pragma once

// What every kind of path does at a vertex: it meets lights, by sampling them and by running into them, and may end.

#include "core/inlining.hpp"
#include "guiding/patch_guide.hpp"
#include "lights/lights.hpp"
#include "material/scattering.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

inline constexpr float uniform_density = 1 / (4 * pi);

/// What the paths of one probe, or one camera ray, share.
struct PathContext {
    const Tracer& tracer;
    PatchGuide* guide = nullptr;
    /// Radiance that is small beside the noise of one path, in cd/m^2. Shadow rays for less are cast only now and then.
    float faint = 0;
    std::uint64_t rays = 0;
};

/// Where a ray left from: all that MIS needs to know of the other ways to reach what it hits.
struct Departure {
    Vector3 position = Vector3::Zero();
    Vector3 normal = Vector3::Zero();  ///< Zero for a probe or a camera.
    const LightSet* lights = nullptr;  ///< Those that were sampled from there. Null if the ray brings no direct light.
    float density = 0;                 ///< Of the ray's direction, per steradian.
    float survival = 1;                ///< The chance that the ray was cast at all.
    float aiming = 0;                  ///< The importance with which extra rays went to the patches; 0 if none did.
};

// Each vertex has its own block of a sampler's dimensions; the first block belongs to the caller.
inline constexpr std::uint32_t dimensions_per_vertex = 16;

/// Russian roulette keeps paths at about equal importance. Where nothing absorbs, as in a sealed white room, that
/// would never end them, so the chance of reaching depth n also falls as 1 / n^2: slowly enough for the variance to
/// stay finite wherever any light is lost at all, and fast enough for the mean length to be finite where none is.
inline float survival_chance(float importance, std::uint32_t depth) {
    constexpr float importance_kept = 0.2f;
    constexpr std::uint32_t long_path = 24;
    return std::min(importance / importance_kept, depth < long_path ? 1 : 1 - 2.0f / static_cast<float>(depth));
}

/// Next-event estimation. `worth` turns reflected light into the units of PathContext::faint.
/// `response(direction)` is the BsdfValue of the receiver, and `sink(direction, light)` takes each estimate.
template <class Response, class Sink>
void sample_lights(PathContext& context, const Departure& from, float worth, Sampler& sampler, const Response& response,
                   const Sink& sink) {
    from.lights->sample(from.position, from.normal, sampler, [&](const LightSample& sample) {
        const BsdfValue received = response(sample.direction);
        Color light = received.value * sample.light;
        if (sample.density < infinity) light *= mis_weight(sample.density, received.pdf);
        const float size = worth * light.maxCoeff();
        if (!(size > 0)) return;
        if (size < context.faint) {
            if (sampler.next_1d() * context.faint >= size) return;
            light *= context.faint / size;
        }
        ++context.rays;
        sink(sample.direction,
             light * transmittance(context.tracer.geometry(), {from.position, sample.direction, sample.distance}));
    });
}

// What a ray takes of the light that it runs into, the light samples bringing the rest.

[[nodiscard]] inline Color light_of_sky(const Ray& ray, const Departure& from) {
    if (from.lights == nullptr) return Color::Zero();
    const auto sky = from.lights->sky->look(ray.direction);
    return sky.radiance * mis_weight(from.density, sky.density);
}

[[nodiscard]] inline Color light_of_emitter(const Surface& surface, const Ray& ray, const Hit& hit,
                                            const Departure& from) {
    if (from.lights == nullptr || !(surface.emission.maxCoeff() > 0)) return Color::Zero();
    Color emission = surface.emission * from.lights->lamps->tint(hit.id.instance);
    if (from.density == infinity || !(emission.maxCoeff() > 0)) return emission;
    const float distance = (surface.position - from.position).norm();
    return emission * mis_weight(from.density,
                                 from.lights->lamps->density(from.position, from.normal, ray.direction, distance, hit));
}

}  // namespace libprobe::bake
