#include "bricks/refinement.hpp"

#include <random>

#include "core/random_volume.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "schedule/thread_scheduler.hpp"
#include "support/catch.hpp"
#include "support/street_lamp.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

runtime::ProbeSet probes_of(const bake::Baked& baked) {
    return *runtime::ProbeSet::load(baked.file);
}

}  // namespace

TEST_CASE_METHOD(StreetLamp, "bricks bring the light round a lamp within their error") {
    bake::Adaptive& adaptive = settings.volumes[0].adaptive.value();
    adaptive.error = GENERATE(0.12f, 0.06f);
    const bake::Baked baked = bake::bake(scene, settings);
    CHECK(error_of(probes_of(baked)) < adaptive.error);
    CHECK(baked.report.adaptive.at(0).open_error <= adaptive.error);
    CHECK(probes_of(baked).volume(0).brick_count == baked.report.adaptive.at(0).bricks);
    // A dense grid of the finest spacing would have half a million.
    CHECK(baked.report.adaptive[0].probes < 20'000);
    CHECK((bake::bake(scene, settings, {.threads = 5}).file == baked.file));

    adaptive.enabled = false;
    const bake::Baked dense = bake::bake(scene, settings);
    CHECK(error_of(probes_of(dense)) > 0.3f);
    CHECK(baked.file.size() == dense.file.size() + baked.report.adaptive[0].bytes);
}

TEST_CASE_METHOD(StreetLamp, "each limit binds, and the report says what it left and where") {
    bake::Adaptive& adaptive = settings.volumes[0].adaptive.value();
    const auto left_near_lamp = [&](const bake::Shortfall& left) {
        return left.blocks > 0 && left.error > adaptive.error &&
               length(left.position - settings.lights[0].position) < 12;
    };
    SECTION("bytes") {
        adaptive.max_bytes = 32'000;
        const bake::Baked baked = bake::bake(scene, settings);
        CHECK(baked.file.size() <= adaptive.max_bytes);
        CHECK(baked.report.adaptive[0].bricks > 0);
        CHECK(left_near_lamp(baked.report.adaptive[0].left_by_max_bytes));
    }
    SECTION("rays") {
        adaptive.max_rays = 1;
        const bake::AdaptiveReport report = bake::bake(scene, settings).report.adaptive[0];
        CHECK(report.bricks == 0);
        CHECK(left_near_lamp(report.left_by_max_rays));
    }
    SECTION("spacing") {
        adaptive.min_spacing = 2;
        const bake::AdaptiveReport report = bake::bake(scene, settings).report.adaptive[0];
        CHECK(report.finest_spacing == 2);
        CHECK(left_near_lamp(report.left_by_min_spacing));
    }
}

TEST_CASE_METHOD(StreetLamp, "bricks that are packed round by round are as good") {
    const bake::Plan plan = bake::make_plan(scene, settings);
    const bake::World world(scene, settings);
    bake::ThreadScheduler threads;
    bake::Supervisor supervisor(threads, {});
    auto volume = std::make_shared<Volume>(uniform_volume(plan.volumes[0].grid, 0));
    for (std::size_t i = 0; i < volume->light.size(); ++i)
        volume->light.floats[i] = light_at(volume->layout.position(i));

    // The codebooks then know only the coarsest bricks, and the finest hold light 50 times as bright.
    const bake::Refined refined =
        bake::refine_volume({{world, settings, plan, supervisor}}, 0, {volume.get(), 1}, 1000).at(0);
    REQUIRE(refined.report.probes > 4000);
    CHECK(refined.bricks->codebooks != nullptr);
    volume->bricks = refined.bricks;
    CHECK(error_of(runtime::ProbeSet(std::make_shared<BakedLevel>(BakedLevel{{volume}}))) < bake::Adaptive{}.error);
}

TEST_CASE("noise is not taken for detail") {
    // In a furnace the light is the same everywhere, and paths of this pale one are noisy.
    bake::Scene scene;
    add_box(scene, cube(4), grey(0.8f, {1, 1, 1}), Facing::inward);
    const bake::Report report = bake::bake(scene, {.reflection_probes = bake::no_reflection_probes,
                                                   .samples = 32,
                                                   .adaptive = bake::Adaptive{.error = 0.03f}})
                                    .report;
    REQUIRE(report.rms_error > 0.06f);
    // Of the 125 blocks.
    CHECK(report.adaptive.at(0).bricks < 25);
}

TEST_CASE("a hut on a vast plain gets its own light") {
    bake::Scene scene;
    const Box inside{{28, 0.01f, -52}, {32, 3, -48}};
    add_quads(scene, {face({{-2000, 0, -2000}, {2000, 0, 2000}}, 1, 1)}, grey(0.3f));
    add_box(scene, inside, grey(0, {1, 0, 0}), Facing::inward);
    add_box(scene, {inside.min - Vec3{0.1f, 0.1f, 0.1f}, inside.max + Vec3{0.1f, 0.1f, 0.1f}}, grey(0.5f));
    const bake::Baked baked = bake::bake(
        scene, {.volumes = {{"plain", {{-2000, 0, -2000}, {2000, 100, 2000}}, 250, {}, bake::Adaptive{.error = 0.1f}}},
                .reflection_probes = bake::no_reflection_probes,
                .sky{.color{1, 1, 1}},
                .error = 0.05f});
    const runtime::ProbeSet probes = probes_of(baked);
    std::mt19937 random(1);
    int wrong = 0;
    for (int i = 0; i < 300; ++i)
        wrong += probe_error(probes.sample(point_in(random, inside, -0.15f)), {{Rgb{1 / sh_y0, 0, 0}}}) > 0.15f;
    CHECK(wrong <= 3);
    CHECK(baked.file.size() < 200'000);
}

TEST_CASE("only a fitted volume is adaptive unasked, and a key that does nothing is reported") {
    bake::Scene scene;
    add_box(scene, cube(4), grey(0.5f, {1, 1, 1}), Facing::inward);
    const auto is_adaptive = [&](const bake::Settings& settings) {
        return !bake::plan(scene, settings).adaptive.empty();
    };
    CHECK(is_adaptive({}));
    CHECK_FALSE(is_adaptive({.spacing = 1}));
    CHECK_FALSE(is_adaptive({.samples = 64}));
    CHECK_FALSE(is_adaptive({.adaptive = bake::Adaptive{.enabled = false}}));
    CHECK(is_adaptive({.spacing = 1, .adaptive = bake::Adaptive{}}));
    const bake::Report report = bake::plan(scene, {.volumes = {{"", cube(1)}}, .adaptive = bake::Adaptive{}});
    CHECK(report.adaptive.empty());
    CHECK_THAT(report.warnings.at(0), ContainsSubstring("no effect"));
}
