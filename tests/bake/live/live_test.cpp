#include "libprobe/bake/live.hpp"

#include <atomic>
#include <thread>

#include "core/baked_level.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "support/catch.hpp"
#include "support/street_lamp.hpp"
#include "support/two_rooms.hpp"

using namespace libprobe;
using namespace libprobe::test;
using namespace std::chrono_literals;
using runtime::ProbeSet;

namespace {

constexpr float live_target = 0.05f;
constexpr bake::Transform door_open{.translation{0, 5, 0}};
constexpr Vec3 in_hall{-1.5f, 0.5f, -1}, in_store{1.5f, 1.5f, 1};

bake::Settings live_settings() {
    bake::Settings settings = two_rooms_settings();
    settings.samples.reset();
    settings.error = live_target;
    settings.encoding = bake::Encoding::float32;
    return settings;
}

ProbeSet fresh_bake(const bake::Scene& scene, bake::Settings settings, std::uint64_t seed = 0) {
    settings.seed = seed;
    return *ProbeSet::load(bake::bake(scene, settings, {.threads = 1}).file);
}

ProbeSet finish(bake::LiveBaker& baker) {
    while (!baker.update(5ms, in_hall)) {
    }
    CHECK(baker.stale_count() == 0);
    return ProbeSet(baker.snapshot());
}

/// Two bakes that are each within the target differ by up to sqrt(2) of it, in RMS. The points pass both rooms and
/// the doorway, where the leak data decides.
void expect_agreement(const ProbeSet& live, const ProbeSet& fresh) {
    double squares = 0;
    constexpr int points = 60;
    for (int i = 0; i < points; ++i) {
        const Vec3 point{-1.5f + 3.0f * i / points, 0.5f + 0.1f * (i % 10), 0.15f * (i % 7 - 3)};
        squares += std::pow(probe_error(live.sample(point), fresh.sample(point)), 2) / points;
    }
    CHECK(std::sqrt(squares) < std::sqrt(2.0) * live_target);
}

Rgb blurred_reflection(const ProbeSet& probes) {
    return runtime::ReflectionSet(probes).reflection({-1, 1, 0}, {0, 0, 1}, 1);
}

}  // namespace

TEST_CASE("from nothing, a live baker reaches what a bake gives") {
    bake::LiveBaker baker(two_rooms(), live_settings());
    CHECK(ProbeSet(baker.snapshot()).sample(in_hall) == RadianceSh{});
    const ProbeSet live = finish(baker), fresh = fresh_bake(two_rooms(), live_settings(), 1);
    expect_agreement(live, fresh);
    CHECK_THAT(blurred_reflection(live).r, WithinRel(blurred_reflection(fresh).r, live_target));
}

TEST_CASE("a door opens and shuts, with its leak data") {
    const ProbeSet shut = fresh_bake(two_rooms(), live_settings());
    bake::LiveOptions options{shut.snapshot()};
    if (GENERATE(true, false)) options.movable_nodes = {"door"};
    bake::LiveBaker baker(two_rooms(), live_settings(), options);
    CHECK(baker.stale_count() == 0);

    baker.move_node("door", door_open);
    baker.mark_stale();
    bake::Scene opened = two_rooms();
    opened.instances.back().transform = door_open;
    expect_agreement(finish(baker), fresh_bake(opened, live_settings(), 1));

    baker.move_node("door", {});
    baker.mark_stale();
    CHECK(finish(baker).sample({0.2f, 1, 0}) == RadianceSh{});
}

TEST_CASE("new lights reach the nearest probes first, only where marked, and the reflections") {
    const ProbeSet before = fresh_bake(two_rooms(), live_settings());
    bake::LiveBaker baker(two_rooms(), live_settings(), {before.snapshot()});
    std::vector<bake::Light> lights = baker.lights();
    lights[0].intensity *= 4;
    lights.push_back({.intensity = 10, .position{1, 1, 0}});
    baker.set_lights(lights);

    SECTION("nearest first") {
        baker.mark_stale();
        for (int step = 0; step < 10'000 && ProbeSet(baker.snapshot()).sample(in_store) == RadianceSh{}; ++step)
            baker.update(0us, in_store);
        CHECK(ProbeSet(baker.snapshot()).sample(in_store).c[0].r > 0);
        CHECK(ProbeSet(baker.snapshot()).sample(in_hall) == before.sample(in_hall));
    }
    SECTION("the store alone") {
        baker.mark_stale({{0.6f, 0, -2}, {2, 2, 2}});
        const ProbeSet after = finish(baker);
        CHECK(after.sample(in_store).c[0].r > 0);
        CHECK(after.sample(in_hall) == before.sample(in_hall));
        CHECK(blurred_reflection(after) == blurred_reflection(before));
    }
    SECTION("everything") {
        baker.mark_stale();
        CHECK_THAT(blurred_reflection(finish(baker)).r, WithinRel(4 * blurred_reflection(before).r, live_target));
    }
}

TEST_CASE("a level with many probes is relit through the solve, after a lamp has moved and a door opened") {
    bake::Settings settings = live_settings();
    settings.spacing = 0.3f;
    settings.reflection_probes = bake::no_reflection_probes;
    bake::LiveBaker baker(two_rooms(), settings, {fresh_bake(two_rooms(), settings).snapshot(), {"door"}});
    bake::Scene changed = two_rooms();
    changed.lights[0].position = {1, 1.5f, -0.5f};
    changed.instances.back().transform = door_open;
    baker.set_lights(changed.lights);
    baker.move_node("door", door_open);
    baker.mark_stale();
    expect_agreement(finish(baker), fresh_bake(changed, settings, 1));
}

TEST_CASE("a live baker finds by itself what a change has reached") {
    const ProbeSet shut = fresh_bake(two_rooms(), live_settings());
    bake::LiveBaker baker(two_rooms(), live_settings(), {shut.snapshot(), {"door"}});
    bake::Scene changed = two_rooms();

    SECTION("a lamp behind a shut door leaves the hall alone, and reaches it when the door opens") {
        changed.lights.push_back({.intensity = 40, .position{1, 1, 0}});
        baker.set_lights(changed.lights);
        baker.mark_changed();
        const ProbeSet lit = finish(baker);
        expect_agreement(lit, fresh_bake(changed, live_settings(), 1));
        CHECK(lit.sample(in_hall) == shut.sample(in_hall));
        CHECK(blurred_reflection(lit) == blurred_reflection(shut));

        changed.instances.back().transform = door_open;
        baker.move_node("door", door_open);
        baker.mark_changed();
        expect_agreement(finish(baker), fresh_bake(changed, live_settings(), 1));
    }
    SECTION("changes that are each too small to matter add up") {
        for (int i = 0; i < 10; ++i) {
            changed.lights[0].intensity *= 1.02f;
            baker.set_lights(changed.lights);
            baker.mark_changed();
            const ProbeSet after = finish(baker);
            if (i == 0) CHECK(after.sample(in_hall) == shut.sample(in_hall));
        }
        const ProbeSet live = finish(baker), fresh = fresh_bake(changed, live_settings(), 1);
        expect_agreement(live, fresh);
        CHECK_THAT(blurred_reflection(live).r, WithinRel(blurred_reflection(fresh).r, 2 * live_target));
    }
    SECTION("a change that is undone, after light has been traced for it") {
        changed.lights[0].intensity *= 4;
        baker.set_lights(changed.lights);
        baker.mark_stale();
        finish(baker);
        baker.set_lights(two_rooms().lights);
        baker.mark_changed();
        const ProbeSet live = finish(baker);
        expect_agreement(live, shut);
        CHECK_THAT(blurred_reflection(live).r, WithinRel(blurred_reflection(shut).r, live_target));
    }
    SECTION("a change while it compares") {
        for (const float intensity : {20.0f, 40.0f}) {
            changed.lights[0].intensity = intensity;
            baker.set_lights(changed.lights);
            if (intensity == 20) baker.mark_changed();
            for (int step = 0; step < 5; ++step) CHECK(!baker.update(0us, in_hall));
        }
        expect_agreement(finish(baker), fresh_bake(changed, live_settings(), 1));
    }
}

TEST_CASE("a sky that changes at every update starves no probe") {
    bake::Settings settings{.volumes = {{"air", cube(2)}},
                            .reflection_probes = bake::no_reflection_probes,
                            .sky{.color{1, 1, 1}},
                            .leak_guard = false};
    bake::LiveBaker baker({}, settings);
    const auto far_light = [&] { return ProbeSet(baker.snapshot()).sample({2, 2, 2}).c[0].r; };
    for (int frame = 0; frame < 1000 && far_light() == 0; ++frame) {
        settings.sky.intensity += 1;
        baker.set_sky(settings.sky);
        baker.mark_stale();
        for (int step = 0; step < 40; ++step) baker.update(0us, {-2, -2, -2});
    }
    CHECK(far_light() > 0);
}

TEST_CASE("bad arguments are refused by name, and change nothing") {
    bake::LiveBaker baker(two_rooms(), live_settings());
    CHECK_THROWS_WITH(baker.move_node("gate", {}), ContainsSubstring("gate"));
    CHECK_THROWS_WITH(baker.move_node("door", {.x{}}), ContainsSubstring("flatten"));
    CHECK_THROWS_WITH(baker.set_lights(std::array{bake::Light{.intensity = -1}}), ContainsSubstring("intensity"));
    CHECK_THROWS_AS(baker.mark_stale({{1, 1, 1}, {0, 0, 0}}), bake::Error);
    CHECK(baker.lights().at(0).intensity == 10);
}

TEST_CASE("render threads query snapshots while the baker works", "[threads]") {
    bake::Settings settings = two_rooms_settings();
    settings.samples = 64;
    bake::LiveBaker baker(two_rooms(), settings, {.movable_nodes = {"door"}});
    std::atomic<int> torn = 0, changes_seen = 0;
    const auto render = [&](const std::stop_token& stop) {
        for (Snapshot last; !stop.stop_requested();) {
            const ProbeSet probes(baker.snapshot());
            const RadianceSh light = probes.sample({-0.2f, 1, 0});
            const Rgb reflection = blurred_reflection(probes);
            std::this_thread::sleep_for(200us);
            torn += probes.sample({-0.2f, 1, 0}) != light || blurred_reflection(probes) != reflection ? 1 : 0;
            changes_seen += std::exchange(last, probes.snapshot()) != probes.snapshot() ? 1 : 0;
        }
    };
    {
        const std::jthread first(render), second(render);
        for (const bake::Transform& door : {door_open, bake::Transform{}}) {
            baker.move_node("door", door);
            baker.mark_stale();
            finish(baker);
        }
    }
    CHECK(torn == 0);
    CHECK(changes_seen > 2);
}

TEST_CASE_METHOD(StreetLamp, "a live baker relights bricks") {
    const ProbeSet start = fresh_bake(scene, settings);
    bake::LiveBaker baker(scene, settings, {start.snapshot()});
    CHECK(baker.snapshot()->volumes[0] == start.snapshot()->volumes[0]);

    settings.lights[0].intensity *= 3;
    settings.lights[0].position.x += 0.1f;
    baker.set_lights(settings.lights);
    baker.mark_stale();
    const ProbeSet relit = finish(baker);
    CHECK(relit.volume(0).brick_count == start.volume(0).brick_count);
    CHECK(error_of(start) > 0.5f);
    CHECK(error_of(relit) < bake::Adaptive{}.error);
}

TEST_CASE_METHOD(StreetLamp, "a live baker guards bricks against what has moved among them") {
    const Box crate{{2, 20.1f, -3.4f}, {3.2f, 21.3f, -2.2f}};
    add_box(scene, crate, grey(0), Facing::inward);
    scene.instances.back().name = "crate";
    bake::LiveBaker baker(scene, settings, {fresh_bake(scene, settings).snapshot(), {"crate"}});
    const Vec3 within{2.9f, 1, -2.6f}, over{2.6f, 1.5f, -2.8f};
    REQUIRE(probe_error(ProbeSet(baker.snapshot()).sample(within), light_at(within)) < 0.2f);

    baker.move_node("crate", {.translation{0, -20, 0}});
    const ProbeSet moved = finish(baker);
    CHECK(moved.sample(within).c[0].r < 0.01f * light_at(within).c[0].r);
    CHECK(probe_error(moved.sample(over), light_at(over)) < 0.3f);
}
