#pragma once

// What a path does at a vertex: it meets lights, by sampling them and by running into them, and may end.

#include "guiding/patch_guide.hpp"
#include "lights/lights.hpp"
#include "material/scattering.hpp"
#include "trace/lit_level.hpp"

namespace libprobe::bake {

inline constexpr float uniform_density = 1 / (4 * pi);

/// The irradiance of `cell`, times `weight`, adds to a path's radiance.
struct CellRead {
    std::uint32_t cell;
    Color weight;
};

/// What the paths of one site, or of one camera ray, share.
struct PathContext {
    /// `least_cell_distance` is as for a CacheReader.
    explicit PathContext(const LitLevel& lit, float least_cell_distance = 0)
        : level(lit), reader(lit.cache, lit.geometry(), lit.sources, least_cell_distance) {}

    LitLevel level;
    CacheReader reader;
    PatchGuide* patches = nullptr;  ///< Only for one source with no cache.
    /// Radiance that is small beside the noise of one path, in cd/m^2. Shadow rays for less are cast only now and then.
    float faint = 0;
    std::uint64_t rays = 0;
};

/// One of the sets of a Lights, of whichever source.
using LightChoice = LightSet Lights::*;

/// Where a ray left from: all that MIS needs to know of the other ways to reach what it hits.
struct Departure {
    Vector3 position = Vector3::Zero();
    Vector3 normal = Vector3::Zero();  ///< Zero for a probe or a camera.
    LightChoice lights = nullptr;      ///< Those that were sampled from there. Null if the ray brings no direct light.
    float density = 0;                 ///< Of the ray's direction, per steradian.
    float survival = 1;                ///< The chance that the ray was cast at all.
    float aiming = 0;                  ///< The importance with which extra rays went to the patches; 0 if none did.
};

/// How much of the radiance from `direction` adds to the irradiance of a surface with this `normal`, and the density of
/// rays that follow that share. A zero normal is a probe's, whose irradiance is the mean over all normals.
[[nodiscard]] inline BsdfValue irradiance_response(const Vector3& normal, const Vector3& direction) {
    const float density = normal.isZero(0) ? uniform_density : std::max(0.0f, normal.dot(direction)) / pi;
    return {Color::Constant(pi * density), density};
}

/// Next-event estimation for one source. `worth` turns reflected light into the units of PathContext::faint.
/// `response(direction)` is the BsdfValue of the receiver. `shadow(sample)` is the ray that must be clear, and
/// `sink(sample, light)` takes each estimate.
template <class Response, class Shadow, class Sink>
void sample_lights(PathContext& context, std::uint32_t source, const Departure& from, float worth, Sampler sampler,
                   const Response& response, const Shadow& shadow, const Sink& sink) {
    const LightSet& lights = context.level.tracers[source]->lights().*from.lights;
    lights.sample(from.position, from.normal, sampler, [&](const LightSample& sample) {
        const BsdfValue received = response(sample.direction);
        Color light = received.value * sample.light;
        if (sample.density < infinity) light *= mis_weight(sample.density, received.pdf);
        const float size = worth * light.maxCoeff();
        if (!(size > 0 && size < infinity)) return;
        if (size < context.faint) {
            if (sampler.next_1d() * context.faint >= size) return;
            light *= context.faint / size;
        }
        ++context.rays;
        sink(sample, Color(light * transmittance(context.level.geometry(), shadow(sample))));
    });
}

/// The sum of those estimates, with shadow rays that start at `from`.
template <class Response>
Color sampled_light(PathContext& context, std::uint32_t source, const Departure& from, float worth,
                    const Sampler& sampler, const Response& response) {
    Color sum = Color::Zero();
    sample_lights(
        context, source, from, worth, sampler, response,
        [&](const LightSample& sample) {
            return Ray{from.position, sample.direction, sample.distance};
        },
        [&](const LightSample& /*sample*/, const Color& light) { sum += light; });
    return sum;
}

// What a ray takes of the light that it runs into, the light samples bringing the rest.

[[nodiscard]] inline Color light_of_sky(const Tracer& source, const Ray& ray, const Departure& from) {
    if (from.lights == nullptr) return Color::Zero();
    const auto sky = (source.lights().*from.lights).sky->look(ray.direction);
    return sky.radiance * mis_weight(from.density, sky.density);
}

[[nodiscard]] inline Color light_of_emitter(const Tracer& source, const Surface& surface, const Ray& ray,
                                            const Hit& hit, const Departure& from) {
    if (from.lights == nullptr) return Color::Zero();
    const Lamps& lamps = *(source.lights().*from.lights).lamps;
    Color emission = surface.emission * lamps.tint(hit.id.instance);
    if (from.density == infinity || !(emission.maxCoeff() > 0)) return emission;
    const float distance = (surface.position - from.position).norm();
    return emission * mis_weight(from.density, lamps.density(from.position, from.normal, ray.direction, distance, hit));
}

}  // namespace libprobe::bake
