#include "bake/reflections/fixtures.hpp"
#include "bake/trace/closed_forms.hpp"
#include "core/turned_box.hpp"
#include "settings/print.hpp"

namespace {

std::vector<ReflectionPlacement> place(const Scene& scene, std::uint32_t max_count = 8) {
    ThreadScheduler scheduler(1);
    return place_reflection_probes(World(scene, {.sky{.color{1, 1, 1}}}).tracer(), {max_count, 32}, scheduler);
}

/// How many of the probes stand in `room` and have its box, but for the height of a room that is open to the sky.
std::ptrdiff_t probes_fitting(const std::vector<ReflectionPlacement>& probes, Box room, bool is_open = false) {
    return std::count_if(probes.begin(), probes.end(), [&](const ReflectionPlacement& probe) {
        if (!probe.box || !to_eigen(room).contains(to_eigen(probe.position))) return false;
        Box box = *probe.box;
        if (is_open) box.max.y = std::min(box.max.y, room.max.y);
        const float tolerance = length(room.max - room.min) / 200;
        return length(box.min - room.min) < tolerance && length(box.max - room.max) < tolerance;
    });
}

}  // namespace

TEST_CASE("each room gets one probe with its box, at any scale and whatever furniture it holds") {
    const float scale = GENERATE(0.05f, 1.0f, 30.0f);
    const auto scaled = [&](const Box& box) { return Box{box.min * scale, box.max * scale}; };
    const std::array rooms{scaled({{-6, 0, -2}, {0, 3, 2}}), scaled({{0.1f, 0, -2}, {3, 2.5f, 2}}),
                           scaled({{-6, 0, 2.1f}, {3, 4, 9}})};
    Scene scene;
    for (const Box& room : rooms) add_box(scene, room, grey(0.5f, {1, 1, 1}), Facing::inward);
    add_box(scene, scaled({{-2, 0, 5}, {-1, 4, 6}}), grey(0.5f));  // A pillar where the probe would stand.
    // A table, which stays below eye height.
    add_box(scene, scaled({{-5, 0, -1}, {-3, 0.8f / std::max(1.0f, scale), 0}}), grey(0.5f));

    const auto probes = place(scene);
    CHECK(probes.size() == 3);
    for (const Box& room : rooms) CHECK(probes_fitting(probes, room) == 1);

    const auto capped = place(scene, 1);
    CHECK(capped.size() == 1);
    CHECK(probes_fitting(capped, rooms[2]) == 1);
    CHECK(place(scene, 0).empty());
}

TEST_CASE("a courtyard and a hut are found on a wide plain, and a hollow block is not") {
    const Box yard{{0, 0, 0}, {12, 3, 8}}, hut{{20, 0, 0}, {24, 3, 5}}, block{{-20, -1, 0}, {-10, 6, 10}};
    Scene scene;
    add_quads(scene, {face({{-300, 0, -300}, {300, 0, 300}}, 1, 1)}, grey(0.5f));
    Material two_sided = grey(0.5f);
    two_sided.double_sided = true;
    for (const int axis : {0, 2})
        add_quads(scene, {face(yard, axis, 0, Facing::inward), face(yard, axis, 1, Facing::inward)}, two_sided);
    add_box(scene, block, two_sided);
    two_sided.emission = {1, 1, 1};
    add_box(scene, {hut.min - Vec3{0, 1, 0}, hut.max}, two_sided);  // Its walls face outward.

    const auto probes = place(scene);
    INFO(to_settings_text(probes));
    CHECK(probes_fitting(probes, yard, true) == 1);
    CHECK(probes_fitting(probes, hut) == 1);
    for (const auto& probe : probes) CHECK(!to_eigen(block).contains(to_eigen(probe.position)));
}

TEST_CASE("a turned room gets one probe, whose box turns with it and not with its furniture") {
    Scene scene;
    const Affine turn(Eigen::AngleAxisf(0.6f, Vector3::UnitY()));
    add_box(scene, {{-3, 0, -2}, {5, 3, 2}}, grey(0.5f, {1, 1, 1}), Facing::inward, to_transform(turn));
    add_box(scene, {{-1.4f, 0, 1.7f}, {-0.6f, 2, 2.5f}}, grey(0.5f));
    const auto probes = place(scene);
    REQUIRE(probes.size() == 1);
    const TurnedBox room = probes[0].turned_box.value_or(TurnedBox{});
    CHECK(length(room.center - to_vec3(turn * Vector3(1, 1.5f, 0))) < 0.02f);
    CHECK(length(room.size - Vec3{8, 3, 4}) < 0.02f);
    CHECK_THAT(room.rotation[1], WithinAbs(std::sin(0.3), 1e-3));
    CHECK(probes[0].box == box_around(room));
}

TEST_CASE("a doorway does not make one room of two") {
    const auto [middle, width] = GENERATE(table<float, float>({{0, 1}, {0.4f, 1}, {-1.9f, 1.2f}, {0, 2.2f}}));
    const Box west{{-5, 0, -2.5f}, {-0.1f, 3, 2.5f}}, east{{0.1f, 0, -2.5f}, {5, 3, 2.5f}};
    Scene scene;
    add_box(scene, {west.min, east.max}, grey(0, {1, 1, 1}), Facing::inward);
    add_box(scene, {{-0.1f, 0, -3}, {0.1f, 3, middle - width / 2}}, grey(0));
    add_box(scene, {{-0.1f, 0, middle + width / 2}, {0.1f, 3, 3}}, grey(0));
    add_box(scene, {{-0.1f, 2.1f, middle - width / 2}, {0.1f, 3, middle + width / 2}}, grey(0));
    const auto probes = place(scene);
    INFO(to_settings_text(probes));
    CHECK(probes.size() == 2);
    CHECK((probes_fitting(probes, west) == 1 && probes_fitting(probes, east) == 1));
}

TEST_CASE("under a sky dome, probes stand on the ground, and a hut gets its own") {
    const Box hut{{2, 0, 2}, {6, 3, 7}};
    Scene scene;
    add_unit_sphere(scene, {.base_color{}, .emission{1, 1, 1}, .double_sided = true});
    scene.instances[0].transform = to_transform(Affine(Eigen::Scaling(100.0f)));
    add_quads(scene, {face({{-20, 0, -20}, {20, 0, 20}}, 1, 1)}, grey(0.5f));
    add_box(scene, hut, grey(0.5f, {1, 1, 1}), Facing::inward);
    const auto probes = place(scene);
    INFO(to_settings_text(probes));
    CHECK(probes_fitting(probes, hut) == 1);
    CHECK(probes.size() >= 2);
    for (const auto& probe : probes) {
        CHECK(to_eigen(Box{{-20, 1, -20}, {20, 1.71f, 20}}).contains(to_eigen(probe.position)));
    }
}

TEST_CASE("by default, the number of probes follows the number of rooms") {
    Scene scene;
    for (int i = 0; i < 12; ++i)
        add_box(scene, {{5.0f * i, 0, 0}, {5.0f * i + 4, 3, 4}}, grey(0, {1, 1, 1}), Facing::inward);
    CHECK(place(scene, AutoReflections{}.max_count).size() == 12);
}

TEST_CASE("an empty scene gets one probe, for its sky") {
    const auto probes = place({});
    REQUIRE(probes.size() == 1);
    CHECK(!probes[0].box);
}

TEST_CASE("a lone prop gets no probe, and one on a ground does") {
    Scene scene;
    add_box(scene, {{0, 0, 0}, {1, 2, 1}}, grey(0.5f));
    CHECK(place(scene).empty());
    add_quads(scene, {face({{-3, -1, -3}, {3, 0, 3}}, 1, 1)}, grey(0.5f));
    CHECK_FALSE(place(scene).empty());
}
