#include <random>

#include "bake/trace/closed_forms.hpp"
#include "gather/shrinkage.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

TEST_CASE("the rule to stop meets its variance, with fewer samples than any other split") {
    const ByPart<double> variance{9e-3, 1e-3}, samples{100, 400};
    constexpr double allowed = 1e-3;
    const ByPart<double> growth = growth_needed(variance, samples, allowed);
    const auto left = [&](Part part, double factor) { return variance[part] * std::pow(factor, -1.5); };
    CHECK_THAT(left(from_rays, growth[from_rays]) + left(from_lights, growth[from_lights]), WithinRel(allowed, 1e-9));

    const double other = GENERATE(0.9, 1.1) * growth[from_rays];
    const double makes_up = std::pow(variance[from_lights] / (allowed - left(from_rays, other)), 2.0 / 3);
    CHECK(growth[from_rays] * samples[from_rays] + growth[from_lights] * samples[from_lights] <
          other * samples[from_rays] + makes_up * samples[from_lights]);
}

TEST_CASE("the filter takes off noise, keeps detail, and states what is left") {
    // Each site has a variance of 1, and is predicted by two neighbours like it. `detail` is what they cannot know.
    const float detail = GENERATE(0.0f, 1.0f, 10.0f);
    constexpr std::size_t sites = 4096;
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<float> own(sites), predicted(sites), shares(sites);
    std::vector<Residual> residuals;
    for (std::size_t i = 0; i < sites; ++i) {
        own[i] = normal(random);
        predicted[i] = std::sqrt(0.5f + detail * detail) * normal(random);
        residuals.push_back({std::pow(own[i] - predicted[i], 2.0f), 1, 0.5f});
    }
    shrink(residuals, shares);
    double actual = 0, stated = 0;
    for (std::size_t i = 0; i < sites; ++i) {
        actual += std::pow(std::lerp(own[i], predicted[i], shares[i]), 2) / sites;
        stated += (1 - shares[i]) / sites;
    }
    // A mean of 4,096 squares varies by 2.2%. This allows three times that, and as much for the sites that the filter
    // spares as details.
    const double best = 1 - 1 / (1.5 + detail * detail);
    CHECK(actual < 1.3 * best);
    CHECK(actual < 1.07);
    CHECK_THAT(stated, WithinRel(actual, 0.25));
}

TEST_CASE("sources that share their rays each get their own light") {
    // Under a red sky, and under a green sun, a wide floor of albedo 1/2 sends up half of what falls on it.
    Scene scene;
    add_wide_floor(scene, grey(0.5f));
    const Rgb red{2, 0, 0}, green{0, 1, 0};
    const World world(scene, {.sky{.color = red}});
    const Tracer sun(world.geometry(),
                     {.lights = {{.type = LightType::directional, .color = green, .intensity = 6 * pi}}},
                     MaterialModel::diffuse);
    LitLevel level = world.tracer();
    level.sources = 2, level.tracers[1] = &sun;

    constexpr float error = 0.01f;
    ProbeGather gather(level, {.sources = 2});
    gather.run({0, 1, 0}, {error, 1 << 16}, 0);
    CHECK(probe_error(gather.result(0).sh, sum_of(uniform_light(red), light_from_below(red), -0.5f)) < 4 * error);
    CHECK(probe_error(gather.result(1).sh, light_from_below(green * 3)) < 4 * error);
    CHECK(gather.result(0).sh.c[0].g == 0);
    CHECK(gather.result(1).sh.c[0].r == 0);
}

TEST_CASE("a probe learns from its neighbours, and stays unbiased") {
    const SpotInSphere sphere(0.05f, 0.5f);
    const World world(sphere.scene, sphere.settings);
    constexpr int runs = 32;
    constexpr float error = 0.05f;
    ProbeGather gather(world.tracer(), {});
    RadianceSh average;
    for (int run = 0; run < runs; ++run) {
        gather.run(Vector3::Zero(), {error, 1 << 20}, run);
        add_scaled(average, gather.result().sh, 1.0f / runs);
    }
    // A probe may stop 1.3 times short of its samples, which leaves 1.22 times the error.
    CHECK(probe_error(average, sphere.truth) < 3 * 1.22f * error / std::sqrt(float{runs}));
}
