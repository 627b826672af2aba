#include "bake/trace/closed_forms.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

TEST_CASE("the error that is asked for is the error that comes out") {
    const SpotInSphere sphere(GENERATE(0.05f, 0.4f), 0.5f);
    const World world(sphere.scene, sphere.settings);
    const Tracer& tracer = world.tracer();
    constexpr int runs = 32;
    constexpr float target = 0.05f;
    double actual = 0, claimed = 0;
    for (int seed = 0; seed < runs; ++seed) {
        const TracedProbe probe = trace_probe(tracer, Vector3::Zero(), {target, 1 << 20}, seed);
        CHECK(probe.error <= target);
        actual += std::pow(probe_error(probe.sh, sphere.truth), 2) / runs;
        claimed += std::pow(probe.error, 2) / runs;
    }
    // With one degree of freedom a run, the RMS of 32 runs has a relative deviation of 1/8. These allow 3 of that.
    CHECK(std::sqrt(actual) < target * 1.375);
    CHECK(std::sqrt(actual) > std::sqrt(claimed) * 0.625);
}

TEST_CASE("a dim room is not finished before its skylight has been found") {
    // A hole that one first ray in 1,000 gets through brings as much light as the dimly glowing walls.
    constexpr float half_hole = 0.056f, glow = 0.001f;
    Scene scene;
    std::vector<Quad> walls;
    for (const int wall : {0, 1, 2, 4, 5}) walls.push_back(face(cube(1), wall / 2, wall % 2, Facing::inward));
    for (const Box& strip :
         {Box{{-1, 0, -1}, {-half_hole, 1, 1}}, Box{{half_hole, 0, -1}, {1, 1, 1}},
          Box{{-half_hole, 0, -1}, {half_hole, 1, -half_hole}}, Box{{-half_hole, 0, half_hole}, {half_hole, 1, 1}}}) {
        walls.push_back(face(strip, 1, 1, Facing::inward));
    }
    add_quads(scene, walls, grey(0, white * glow));
    const RadianceSh truth =
        sum_of(uniform_light(white * glow), light_from({0, 1, 0}, white * (4 * half_hole * half_hole)));

    const World world(scene, {.sky{.color = white}});
    const Tracer& tracer = world.tracer();
    for (int seed = 0; seed < 8; ++seed) {
        // Missing the hole is an error of 76%. This is 5 times the target.
        CHECK(probe_error(trace_probe(tracer, Vector3::Zero(), {0.04f, 1 << 20}, seed).sh, truth) < 0.2f);
    }
}

TEST_CASE("an easy probe stops early, a hard one at the cap, and a fixed count is exact") {
    const Scene empty;
    const World open_world(empty, {.sky{.color = white}});
    const Tracer& open = open_world.tracer();
    CHECK(trace_probe(open, Vector3::Zero(), {0.03f, 65536}, 0).paths <= 1024);
    for (const std::uint32_t count : {1U, 3U, 255U, 1001U}) {
        const TracedProbe probe = trace_probe(open, Vector3::Zero(), {0, count}, 0);
        CHECK(probe.paths == count);
        CHECK_THAT(probe.sh.c[0].r, WithinRel(1 / sh_y0, 0.05f));
    }

    const SpotInSphere sphere(0.4f, 0.5f);
    const TracedProbe capped =
        trace_probe(World(sphere.scene, sphere.settings).tracer(), Vector3::Zero(), {0.001f, 2000}, 0);
    CHECK(capped.paths == 2000);
    CHECK(capped.error > 0.001f);
}

TEST_CASE("a probe traced in steps is the probe traced at once") {
    const SpotInSphere sphere(0.05f, 0.5f);
    const World world(sphere.scene, sphere.settings);
    const Tracer& tracer = world.tracer();
    ProbeGather gather(tracer, {});
    gather.start(Vector3::Zero(), {0, 3000}, 7);
    while (!gather.advance(37)) {
    }
    CHECK(gather.result().sh == trace_probe(tracer, Vector3::Zero(), {0, 3000}, 7).sh);
}

TEST_CASE("the measure of a level's brightness follows its lights") {
    // A lamp of I candela at the centre of a unit sphere of albedo 1/2 gives all of it the radiance I / pi.
    Scene scene;
    add_unit_sphere(scene, grey(0.5f));
    const float before = GENERATE(1e-6f, 1e6f);
    World world(scene, {.lights = {{.intensity = before}}});
    world.set_lights(std::array{Light{.intensity = 100 * pi}});
    world.measure_brightness().run();
    // It spreads the flux over boxes round the curved wall, so only its order of magnitude is meant.
    CHECK(world.tracer().bright_radiance() > 100.0f / 3);
    CHECK(world.tracer().bright_radiance() < 100.0f * 3);
}
