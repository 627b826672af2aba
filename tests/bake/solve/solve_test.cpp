// Whole bakes with the irradiance cache, against closed forms. A bake to an error e has an RMS error of at most e. That
// of a few hundred probes is itself uncertain by a few percent, and their shared part by more, so 1.25 e is allowed.

#include "bake/trace/closed_forms.hpp"
#include "cache/irradiance_cache.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "schedule/thread_scheduler.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

constexpr float asked_error = 0.05f, allowed_error = 1.25f * asked_error;

Settings solved_in(const Box& box, std::array<std::uint32_t, 3> counts, Settings lights = {}) {
    lights.volumes = {{.bounds = box, .counts = counts}};
    // So few light probes alone would get no cache.
    lights.reflection_probes = std::vector{ReflectionPlacement{(box.min + box.max) * 0.5f, 16}};
    lights.error = asked_error;
    lights.encoding = Encoding::float32;
    lights.leak_guard = false;
    return lights;
}

struct Measured {
    Report report;
    float rms = 0, worst = 0, bias = 0;
};

/// Over the probes for which `truth(position)` has a value.
Measured bake_against(const Scene& scene, const Settings& settings,
                      const std::function<std::optional<RadianceSh>(const Vec3&)>& truth) {
    const Baked baked = bake::bake(scene, settings);
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(baked.file);
    Measured outcome{baked.report};
    float count = 0;
    for (std::size_t i = 0; i < probes.volume(0).probe_count; ++i) {
        const runtime::ProbeInfo probe = probes.probe(0, i);
        const auto expected = truth(probe.position);
        if (!expected) continue;
        const float error = probe_error(probe.sh, *expected);
        outcome.rms += error * error;
        outcome.worst = std::max(outcome.worst, error);
        outcome.bias += probe.sh.c[0].g / expected->c[0].g - 1;
        ++count;
    }
    REQUIRE(count >= 8);
    outcome.rms = std::sqrt(outcome.rms / count);
    outcome.bias /= count;
    return outcome;
}

/// One floor runs under the 1 cm walls of a sealed hut. Inside, all emits 0.001 at an albedo of 0.5, which gives 0.002.
Scene hut_on_a_bright_floor(const Transform& turn) {
    Material glow = grey(0.5f, white * 0.001f);
    glow.double_sided = true;
    Scene scene;
    add_quads(scene, {face({{-20, -1, -20}, {20, 0, 20}}, 1, 1)}, glow, turn);
    add_box(scene, {{-2.4f, -0.2f, -2.4f}, {2.4f, 3, 2.4f}}, glow, Facing::inward, turn);
    add_box(scene, {{-2.41f, -0.21f, -2.41f}, {2.41f, 3.01f, 2.41f}}, glow, Facing::outward, turn);
    return scene;
}

Measured bake_spot_in_sphere(std::uint64_t seed, bool needs_cache) {
    // Inside a diffuse sphere, the spot's light falls off as from any small patch, and all later bounces are even.
    const SpotInSphere sphere(0.05f, 0.7f);
    const Vec3 spot{0.6f, 0, 0.8f};
    const float intensity = 0.7f * 1000 * 2 * (1 - std::cos(0.05f)) / 3;  // Along the spot's normal.
    const auto truth = [&](const Vec3& p) {
        const float distance = length(spot - p);
        const Vec3 toward = (spot - p) * (1 / distance);
        return sum_of(sum_of(sphere.truth, light_from(spot, white * intensity), -1),
                      light_from(toward, white * (intensity * dot(toward, spot) / (distance * distance))));
    };
    Settings settings = solved_in(cube(0.4f), {6, 6, 6}, sphere.settings);
    settings.seed = seed;
    if (!needs_cache) settings.reflection_probes = no_reflection_probes;
    return bake_against(sphere.scene, settings, truth);
}

}  // namespace

TEST_CASE("a pale furnace keeps every bounce: emission / (1 - albedo)") {
    const float albedo = GENERATE(0.5f, 0.95f);
    Scene scene;
    add_box(scene, cube(2), grey(albedo, white), Facing::inward);
    const Measured outcome = bake_against(scene, solved_in(cube(1.6f), {5, 5, 5}, {.max_albedo = 1}),
                                          [&](const Vec3&) { return uniform_light(white * (1 / (1 - albedo))); });
    CHECK(outcome.report.transport == Transport::shared);
    CHECK(outcome.report.solve_cells > 100);
    CHECK(outcome.rms < allowed_error);
    CHECK(std::abs(outcome.bias) < asked_error / 3);  // All share the solve's noise, which is at most half the error.
}

TEST_CASE("a few probes in plain light get no cache, and are as right") {
    Scene scene;
    add_box(scene, cube(2), grey(0.5f, white), Facing::inward);
    Settings settings = solved_in(cube(1.6f), {2, 2, 2});
    settings.reflection_probes = no_reflection_probes;
    const Measured outcome = bake_against(scene, settings, [](const Vec3&) { return uniform_light(white * 2); });
    CHECK(outcome.report.transport == Transport::paths);
    CHECK(outcome.report.solve_rays == 0);
    CHECK(outcome.rms < allowed_error);
}

TEST_CASE("a glowing dome that casts no shadow adds its light to the sky's") {
    Scene scene;
    add_box(scene, cube(20), grey(0.9f, white * 2), Facing::inward);
    scene.instances[0].casts_shadow = false;
    add_quads(scene, {face(cube(2), 1, 0, Facing::inward)}, grey(1));  // Under even light, white is not seen.
    const Measured outcome = bake_against(scene, solved_in(cube(1.6f), {5, 5, 5}, {.sky{.color = white}}),
                                          [&](const Vec3&) { return uniform_light(white * 3); });
    CHECK(outcome.rms < allowed_error);
    CHECK(std::abs(outcome.bias) < asked_error / 3);
}

TEST_CASE("no light crosses a wall of 1 cm, with 10,000 times as much outside") {
    const Transform turn{{0.8f, 0, -0.6f}, {0, 1, 0}, {0.6f, 0, 0.8f}};
    Settings settings = solved_in({{-4, 0.3f, -4}, {4, 2.7f, 4}}, {9, 3, 9}, {.sky{.color = white * 40}});
    settings.darkest_lux = 0;
    const Measured outcome = bake_against(hut_on_a_bright_floor(turn), settings, [&](const Vec3& p) {
        const bool is_inside = std::max(std::abs(dot(p, turn.x)), std::abs(dot(p, turn.z))) < 2.35f;
        return is_inside ? std::optional(uniform_light(white * 0.002f)) : std::nullopt;
    });
    CHECK(outcome.rms < allowed_error);
    CHECK(outcome.worst < 3 * asked_error);  // One ray in 10,000 from the other side would add half the light.
}

TEST_CASE("the stated error holds the solve's noise") {
    const Report report = bake_spot_in_sphere(0, true).report;
    CHECK(report.solve_noise > 0);
    CHECK(report.rms_error == Approx(std::hypot(report.gather_error, report.solve_noise, report.solve_bias)));
}

TEST_CASE("the stated error is the true one, where all the light comes from one bright spot", "[.seeds]") {
    // All probes share one draw of the solve's noise, so the square of one bake's error varies by 43% between seeds.
    // The mean of twelve varies by an eighth, which puts both upper limits three standard deviations away.
    constexpr int seeds = 12;
    // Without a reflection probe the baker chooses, and takes whole paths for most seeds.
    const bool needs_cache = GENERATE(true, false);
    CAPTURE(needs_cache);
    float true_square = 0, stated_square = 0;
    for (int seed = 0; seed < seeds; ++seed) {
        const Measured outcome = bake_spot_in_sphere(seed, needs_cache);
        true_square += outcome.rms * outcome.rms / seeds;
        stated_square += outcome.report.rms_error * outcome.report.rms_error / seeds;
    }
    CHECK(std::sqrt(true_square) < allowed_error);
    CHECK(std::sqrt(true_square / stated_square) < 1.4f);
    CHECK(std::sqrt(true_square / stated_square) > 0.5f);
}

TEST_CASE("a glossy floor throws the sun as whole paths say it does") {
    Scene scene;
    Material floor = grey(0.8f);
    floor.metallic = GENERATE(0.0f, 1.0f);
    floor.roughness = 0.35f;
    add_quads(scene, {face({{-3, -1, -3}, {3, 0, 3}}, 1, 1)}, floor);
    add_box(scene, {{3, 0, -3}, {3.2f, 5, 3}}, grey(0.8f));
    const Settings settings =
        solved_in({{-1, 0.5f, -1}, {2, 2, 1}}, {2, 2, 2},
                  {.lights = {{.type = LightType::directional, .intensity = 10, .direction{0.7f, -0.7f, 0}}},
                   .materials = MaterialModel::pbr});
    const World world(scene, settings);
    constexpr float reference_error = 0.015f;
    const Measured outcome = bake_against(scene, settings, [&](const Vec3& p) {
        return trace_probe(world.tracer(), to_eigen(p), {reference_error, 1 << 16}, 0).sh;
    });
    CHECK(outcome.rms < std::hypot(allowed_error, reference_error));
}

TEST_CASE("darkest_lux ends the chase in a nearly black place, and 0 turns that off") {
    // A sealed room with a feeble spot lamp, under a bright sky.
    Scene scene;
    add_box(scene, cube(2), grey(0.3f), Facing::inward);
    Settings settings = solved_in(
        {{-1.5f, -1, -1.5f}, {1.5f, 3, 1.5f}}, {3, 3, 3},
        {.sky{.color = white * 100}, .lights = {{.type = LightType::spot, .intensity = 0.01f, .outer_cone = 0.2f}}});
    const Report usual = bake::bake(scene, settings).report;
    settings.darkest_lux = 0;
    const Report exact = bake::bake(scene, settings).report;
    // A thousandth of the light over the roof, which is between half the sky's and all of it.
    CHECK(usual.darkest_lux > 0.15f);
    CHECK(usual.darkest_lux < 0.315f);
    CHECK(exact.darkest_lux == 0);
    CHECK(2 * usual.paths < exact.paths);
}

TEST_CASE("a cubemap that is lit at a lower size keeps its textures and a shadow's edge") {
    // A floor with a pale and a dark half, under a black sky. A black beam overhead shades x < 0 from the sun.
    Scene scene;
    add_quads(scene, {face({{-9, -1, -9}, {9, 0, 0}}, 1, 1)}, grey(0.8f));
    add_quads(scene, {face({{-9, -1, 0}, {9, 0, 9}}, 1, 1)}, grey(0.2f));
    add_box(scene, {{-9, 5, -9}, {0.013f, 5.1f, 9}}, grey(0));
    Settings settings = solved_in(
        cube(0), {1, 1, 1}, {.sky{.color = white}, .lights = {{.type = LightType::directional, .intensity = 10 * pi}}});
    settings.reflection_probes = std::vector{ReflectionPlacement{{0, 1, 0}, 128}};
    const runtime::ReflectionSet set(*runtime::ProbeSet::load(bake::bake(scene, settings).file));
    const auto seen = [&](float x, float z) {
        return set.reflection({0, 1, 0}, Vec3{x, -1, z} * (1 / length(Vec3{x, -1, z})), 0).g;
    };
    // Two texels to each side of both edges. The sky's light changes little over so short a way.
    for (const auto& [z, albedo] : {std::pair(-0.035f, 0.8f), std::pair(0.035f, 0.2f)}) {
        CHECK_THAT(seen(0.05f, z) - seen(-0.02f, z), WithinRel(10 * albedo, 0.01f));
        // The beam covers half of the 80% of the sky that a square of its size would.
        CHECK_THAT(seen(-0.02f, z), WithinRel(0.6f * albedo, 2 * asked_error));
    }
}

TEST_CASE("a site behind a wall does not take the cell that the site before it read") {
    Scene scene;
    add_quads(scene, {face({{-1, -1, -1}, {1, 0, 1}}, 1, 1), face({{0, -1, -1}, {1, 1, 1}}, 0, 0)}, grey(0.5f));
    const Geometry geometry(scene);
    std::vector<SurfaceSample> samples;
    samples.reserve(16);
    for (int i = 0; i < 16; ++i)
        samples.push_back(
            {{-0.01f - 0.02f * static_cast<float>(i % 4), 1e-4f, 0.02f * static_cast<float>(i)}, {0, 1, 0}, 1});
    CellMap map(samples);
    ThreadScheduler scheduler(1);
    map.make_cells(geometry).run(scheduler);
    REQUIRE(map.cells().size() == 1);
    const CellLight bright{{1000, 1000, 1000}, {1000, 1000, 1000}};
    CacheReader reader({&map, &bright}, geometry, 1, 0);
    const Surface before{{-0.01f, 0, 0.15f}, Vector3::UnitY(), 1e-4f},
        behind{{0.01f, 0, 0.15f}, Vector3::UnitY(), 1e-4f};
    std::uint64_t rays = 0;

    REQUIRE(reader.cell_of_site(before, rays) == 0U);
    reader.expect(std::array{to_eigen(bright.whole)});
    CHECK(!reader.cell_of_site(behind, rays));
}
