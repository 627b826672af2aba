#include "libprobe/bake/bake.hpp"

#include "libprobe/runtime/probe_set.hpp"
#include "support/catch.hpp"
#include "support/two_rooms.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("the bytes depend on the seed, and not on the threads") {
    bake::Settings settings = two_rooms_settings();
    settings.samples.reset();
    const auto file = bake::bake(two_rooms(), settings, {.threads = 1}).file;
    CHECK((bake::bake(two_rooms(), settings, {.threads = 5}).file == file));
    settings.seed = 1;
    CHECK((bake::bake(two_rooms(), settings).file != file));
}

TEST_CASE("volumes come out in order, each lit by its own place") {
    bake::Settings settings = two_rooms_settings();
    settings.volumes = {{"store", {{1, 1, 0}, {1, 1, 0}}}, {"hall", {{-1, 1, -1}, {-1, 1, 1}}}};
    const auto probes = runtime::ProbeSet::load(bake::bake(two_rooms(), settings).file);
    REQUIRE(probes);
    CHECK(probes->volume(0).name == "store");
    CHECK(probes->volume(1).grid.size() == 3);
    CHECK(probes->sample({1, 1, 0}) == RadianceSh{});
    CHECK(probes->sample({-1, 1, 0}).c[0].r > 1);
}

TEST_CASE("a fitted volume has a spacing of 1 m, unless that gives too few or too many probes") {
    const auto [half, is_one_metre] =
        GENERATE(table<float, bool>({{0.001f, false}, {1, false}, {10, true}, {5000, false}}));
    bake::Scene scene;
    add_box(scene, cube(half), grey(0.5f));
    const bake::Report report = bake::plan(scene, {});
    CHECK(report.probes >= 500);
    CHECK(report.probes <= 50'000);
    CHECK((report.grids.at(0).spacing(0) == 1) == is_one_metre);
    CHECK(report.grids[0].bounds.min.x > -half);
    CHECK(report.grids[0].bounds.max.y > half);
}

TEST_CASE("a bare floor with no light gets probes above it, and a daylight that is announced") {
    bake::Scene scene;
    add_quads(scene, {face({{-8, 0, -8}, {8, 0, 8}}, 1, 1)}, grey(0.5f));
    const bake::Baked baked = bake::bake(scene, {.reflection_probes = bake::no_reflection_probes, .samples = 16});
    CHECK(baked.report.grids.at(0).bounds.min.y > 0);
    CHECK_THAT(baked.report.warnings.at(0), ContainsSubstring("daylight"));
    CHECK(runtime::ProbeSet::load(baked.file)->irradiance({0, 1, 0}, {0, 1, 0}).b > 1);
}

TEST_CASE("a scene made in memory is checked, and the message names the field") {
    bake::Scene scene = two_rooms();
    std::string field;
    SECTION("index") {
        scene.meshes[1].triangles[0][2] = 99, field = "meshes[1].triangles";
    }
    SECTION("material") {
        scene.meshes[0].material = 9, field = "meshes[0].material";
    }
    SECTION("attribute") {
        scene.meshes[2].colors.resize(1), field = "meshes[2].colors";
    }
    SECTION("position") {
        scene.meshes[0].positions[0].x = NAN, field = "meshes[0].positions";
    }
    SECTION("mesh") {
        scene.instances[3].mesh = 4, field = "instances[3].mesh";
    }
    SECTION("texture") {
        scene.images.clear(), field = "materials[0].base_color_texture";
    }
    SECTION("image") {
        scene.images[0].width = 2, field = "images[0].texels";
    }
    SECTION("albedo") {
        scene.materials[1].base_color.g = 1.5f, field = "materials[1].base_color";
    }
    SECTION("light") {
        scene.lights[0].intensity = -1, field = "lights[0].intensity";
    }
    CHECK_THROWS_WITH(bake::bake(scene, two_rooms_settings()), ContainsSubstring(field));
}

TEST_CASE("a task that would run for hours answers a stop") {
    bake::Scene scene;
    add_box(scene, cube(1), grey(0.9f, {1, 1, 1}), Facing::inward);
    const bake::Settings settings{.volumes{{"", cube(0)}},
                                  .reflection_probes = bake::no_reflection_probes,
                                  .samples = 1U << 30,
                                  .leak_guard = false};
    // Its one probe never finishes, so only a poll from within it can report the same progress again.
    std::string last;
    int repeats = 0;
    const auto until_stuck = [&](const bake::Progress& progress) {
        const std::string now = std::string(progress.stage) + std::to_string(progress.done);
        repeats = std::exchange(last, now) == now ? repeats + 1 : 0;
        return repeats < 3;
    };
    CHECK_THROWS_AS(bake::bake(scene, settings, {.on_progress = until_stuck}), bake::Cancelled);
}
