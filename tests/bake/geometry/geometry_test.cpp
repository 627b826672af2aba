#include <set>

#include "bake/trace/closed_forms.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

TEST_CASE("a mesh placed many times is hit and listed in each place, mirrored ones too") {
    const int copies = GENERATE(3, 1000);  // Few copies are flattened, and many are instanced.
    Scene scene;
    add_box(scene, cube(0.25f), grey(0.5f));
    for (int i = 1; i < copies; ++i) {
        scene.instances.push_back(
            {0, {.y{0, i % 2 == 0 ? 2.0f : -2.0f, 0}, .translation{static_cast<float>(i), 0, 0}}});
    }
    const Geometry geometry(scene);
    for (const std::uint32_t i : {1U, 2U}) {
        const auto hit = geometry.intersect({{i + 0.1f, 3, 0}, {0, -1, 0}}, Surfaces::all);
        REQUIRE(hit);
        CHECK(hit->id.instance == i);
        CHECK_THAT(hit->distance, WithinAbs(2.5, 1e-5));
        CHECK(hit->normal.isApprox(Vector3::UnitY()));
        CHECK_THAT(geometry.corners(hit->id)[0].y(), WithinAbs(0.5, 1e-5));

        std::multiset<std::uint32_t> found;
        const Bounds top(Vector3(i - 0.1f, 0.4f, -0.1f), Vector3(i + 0.1f, 0.6f, 0.1f));
        geometry.for_each_triangle(top, Surfaces::solid, [&](TriangleId id) { found.insert(id.instance); });
        CHECK(found == std::multiset{i, i});
    }
}

TEST_CASE("an instanced room is lit like a plain one") {
    Scene scene;
    add_unit_sphere(scene, {.base_color = white * 0.5f, .emission = white, .double_sided = true});
    scene.instances.push_back({0, {.x{-3, 0, 0}, .translation{100, 0, 0}}});
    expect_light(scene, {}, {101, 0, 0}, uniform_light(white * 2));
}

TEST_CASE("a movable instance follows its transform") {
    Scene scene;
    add_box(scene, cube(1), grey(0.5f));
    add_box(scene, cube(1), grey(0.5f), Facing::outward, {.translation{0, -5, 0}});
    Geometry geometry(scene, std::array{0U});
    const Ray down{{0, 3, 0}, {0, -1, 0}};
    CHECK(geometry.intersect(down, Surfaces::all).value().id.instance == 0);
    scene.instances[0].transform.translation.y = -10;
    geometry.update_movable();
    CHECK(geometry.intersect(down, Surfaces::all).value().id.instance == 1);
    CHECK_FALSE(geometry.occluded({down.origin, down.direction, 6}, Surfaces::all));
    CHECK(geometry.bounds().min().y() == -11);
}
