#pragma once

#include "gather/probe_gather.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "world/world.hpp"

namespace libprobe::test {

inline constexpr Rgb white{1, 1, 1};

inline RadianceSh uniform_light(const Rgb& radiance) {
    return {{radiance * (1 / sh_y0)}};
}

/// `lux` on a surface that faces it, arriving from the unit vector `w`.
inline RadianceSh light_from(const Vec3& w, const Rgb& lux) {
    return {{lux * sh_y0, lux * (sh_y1 * w.y), lux * (sh_y1 * w.z), lux * (sh_y1 * w.x)}};
}

inline RadianceSh light_from_below(const Rgb& radiance) {
    return {{radiance * (2 * pi * sh_y0), radiance * (-pi * sh_y1)}};
}

inline RadianceSh sum_of(RadianceSh a, const RadianceSh& b, float scale = 1) {
    add_scaled(a, b, scale);
    return a;
}

/// A floor so wide that from a metre above, it fills the lower half of the view to within 1e-4.
inline void add_wide_floor(bake::Scene& scene, const bake::Material& material, float height = 0) {
    add_quads(scene, {face({{-4000, -1, -4000}, {4000, height, 4000}}, 1, 1)}, material);
}

/// A unit sphere of 8,192 triangles, whose area is within 0.1% of 4 pi.
inline void add_unit_sphere(bake::Scene& scene, const bake::Material& material) {
    constexpr int steps = 64;
    const auto point = [](int ring, int segment) {
        const float down = pi * ring / steps, around = 2 * pi * (segment % steps) / steps;
        const float radius = ring % steps == 0 ? 0 : std::sin(down);
        return Vec3{radius * std::cos(around), std::cos(down), radius * std::sin(around)};
    };
    std::vector<Quad> quads;
    for (int i = 0; i < steps; ++i) {
        for (int j = 0; j < steps; ++j)
            quads.push_back({point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)});
    }
    add_quads(scene, quads, material);
}

/// A narrow spot at the centre of a diffuse unit sphere, and the light at that centre. Every part of such a sphere
/// lights all of it evenly, so the lit spot, which reflects the flux F, leaves the irradiance F / (4 pi (1 - albedo)).
struct SpotInSphere {
    bake::Scene scene;
    bake::Settings settings;
    RadianceSh truth;

    SpotInSphere(float cone, float albedo) {
        add_unit_sphere(scene, grey(albedo));
        const Vec3 axis{0.6f, 0, 0.8f};
        settings.lights = {{.type = bake::LightType::spot, .intensity = 1000, .direction = axis, .outer_cone = cone}};
        // The squared ramp in the cosine averages 1/3 over the cone.
        const float reflected = albedo * 1000 * 2 * pi * (1 - std::cos(cone)) / 3;
        truth = sum_of(light_from(axis, white * (reflected / pi)),
                       uniform_light(white * (albedo * reflected / (4 * pi * pi * (1 - albedo)))));
    }
};

/// Traces the probe with 8 seeds, and expects their mean within 5 of its own standard errors of `truth`, plus 0.2% for
/// the scene's approximations. The standard error must be under 1%, so that the first check can fail.
inline void expect_light(const bake::Scene& scene, const bake::Settings& settings, const Vec3& position,
                         const RadianceSh& truth, std::uint32_t samples = 2048) {
    const bake::World world(scene, settings);
    const bake::Tracer& tracer = world.tracer();
    std::array<RadianceSh, 8> runs;
    RadianceSh average;
    for (std::size_t seed = 0; seed < runs.size(); ++seed) {
        runs[seed] = bake::trace_probe(tracer, bake::to_eigen(position), {0, samples}, seed).sh;
        add_scaled(average, runs[seed], 1.0f / runs.size());
    }
    double squares = 0;
    for (const RadianceSh& run : runs) squares += std::pow(probe_error(run, average), 2);
    const double standard_error = std::sqrt(squares / (runs.size() - 1) / runs.size());
    CAPTURE(average.c[0].g, truth.c[0].g);
    CHECK(standard_error < 0.01);
    CHECK(probe_error(average, truth) < 5 * standard_error + 0.002);
}

}  // namespace libprobe::test
