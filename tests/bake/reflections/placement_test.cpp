#include "bake/reflections/fixtures.hpp"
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
    add_box(scene, scaled({{-5, 0, -1}, {-3, 0.8f, 0}}), grey(0.5f));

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

TEST_CASE("a turned room gets one probe, whose box reaches its corners") {
    Scene scene;
    const float c = std::cos(0.6f), s = std::sin(0.6f);
    add_box(scene, {{-3, 0, -2}, {3, 3, 2}}, grey(0.5f, {1, 1, 1}), Facing::inward, {.x{c, 0, s}, .z{-s, 0, c}});
    const auto probes = place(scene);
    REQUIRE(probes.size() == 1);
    const Box box = probes[0].box.value_or(Box{});
    CHECK_THAT(box.max.x, WithinAbs(3 * c + 2 * s, 0.5));  // Within the distance over which a probe fades.
    CHECK_THAT(box.min.z, WithinAbs(-3 * s - 2 * c, 0.5));
}

TEST_CASE("an empty scene gets one probe, for its sky") {
    const auto probes = place({});
    REQUIRE(probes.size() == 1);
    CHECK(!probes[0].box);
}
