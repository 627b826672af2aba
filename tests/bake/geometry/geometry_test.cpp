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

TEST_CASE("of two faces back to back, a ray meets the one that faces it") {
    const float mirror = GENERATE(1.0f, -1.0f), far = GENERATE(0.0f, 3000.0f);
    const bool is_instanced = GENERATE(false, true);
    const Affine pose = Eigen::Translation3f(far, 0, -far) * Eigen::AngleAxisf(0.7f, Vector3(1, 2, 3).normalized()) *
                        Eigen::Scaling(1.0f, mirror, 1.0f);
    Scene scene;
    add_quads(scene, {face({{0, -5, -5}, {0, 5, 5}}, 0, 0)}, grey(0.1f), to_transform(pose));
    add_quads(scene, {face({{0, -3, -4}, {0, 6, 7}}, 0, 1)}, grey(0.9f), to_transform(pose));
    const Geometry geometry(scene, is_instanced ? std::vector{0U, 1U} : std::vector<std::uint32_t>{});
    int wrong = 0;
    for (std::uint32_t i = 0; i < 400; ++i) {
        const std::uint32_t side = i % 2;
        const Vector2 u = Sampler(0, i).next_2d();
        const Vector3 from = pose * Vector3(side == 0 ? -0.3f : 0.3f, 0, 0);
        const Vector3 to = pose * Vector3(0, 4 * u.x() - 2, 4 * u.y() - 2);
        wrong += geometry.intersect({from, (to - from).normalized()}, Surfaces::all).value().id.instance != side;
    }
    CHECK(wrong == 0);
}

TEST_CASE("a face a millimetre behind another stays hidden") {
    Scene scene;
    add_quads(scene, {face({{0, -5, -5}, {0, 5, 5}}, 0, 1)}, grey(0.1f));
    add_quads(scene, {face({{0.001f, -5, -5}, {1, 5, 5}}, 0, 0)}, grey(0.9f));
    CHECK(Geometry(scene).intersect({{-1, 1, 2}, {1, 0, 0}}, Surfaces::all).value().id.instance == 0);
}

TEST_CASE("on an atlas, a triangle is solid where it is closed, if most of it is") {
    // Column 15 of 16 lets light through, by its alpha, by its red for glass, and by its blue for metal.
    Image atlas{16, 1, std::vector<std::array<std::uint8_t, 4>>(16, {0, 0, 255, 255})};
    atlas.texels[15] = {255, 0, 0, 0};
    const Texture texture{.nearest = true};
    const Material material =
        GENERATE_COPY(Material{.base_color_texture = texture, .alpha_mode = AlphaMode::mask},
                      Material{.base_color_texture = texture, .alpha_mode = AlphaMode::blend},
                      Material{.transmission = 1, .transmission_texture = texture},
                      Material{.transmission = 1, .metallic = 1, .metallic_roughness_texture = texture});
    // Three squares side by side: a wall, a wall with a slit, and a fence that is half open.
    Scene scene{.images = {atlas}};
    const auto square = [](float x) { return face({{x, 0, 0}, {x + 1, 1, 0}}, 2, 1); };
    add_quads(scene, {square(0), square(1), square(2)}, material);
    for (int corner = 0; corner < 4; ++corner) {
        scene.meshes[0].uvs[0][corner][0] *= 0.5f;
        float& u = scene.meshes[0].uvs[0][8 + corner][0];
        u = (14 + 2 * u) / 16;
    }
    const Geometry geometry(scene, GENERATE(false, true) ? std::vector{0U} : std::vector<std::uint32_t>{});
    const auto stops = [&](float x, Surfaces surfaces) {
        const Ray ray{{x, 0.1f, 1}, {0, 0, -1}};
        CHECK(geometry.occluded(ray, surfaces) == geometry.intersect(ray, surfaces).has_value());
        return geometry.occluded(ray, surfaces);
    };
    CHECK((stops(0.99f, Surfaces::solid) && stops(1.5f, Surfaces::solid)));
    CHECK_FALSE(stops(1.97f, Surfaces::solid));
    CHECK_FALSE(stops(1.97f, Surfaces::all_but_glass));
    CHECK((!stops(2.3f, Surfaces::solid) && stops(2.3f, Surfaces::all)));

    std::set<std::uint32_t> solid;
    geometry.for_each_triangle(geometry.bounds(), Surfaces::solid, [&](TriangleId id) { solid.insert(id.triangle); });
    CHECK(solid == std::set{0U, 1U, 2U, 3U});
}
