// Surfaces and bounces, against closed forms.

#include "bake/trace/closed_forms.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

Settings under_sun(float lux, const Vec3& direction = {0, -1, 0}) {
    return {.lights = {{.type = LightType::directional, .intensity = lux, .direction = direction}}};
}

const Settings white_sky{.sky{.color = white}};

}  // namespace

TEST_CASE("a glowing room has the radiance emission / (1 - albedo)") {
    const float albedo = GENERATE(0.3f, 0.9f);
    Scene scene;
    add_box(scene, cube(1), grey(albedo, {1, 2, 3}), Facing::inward);
    expect_light(scene, {}, {0.3f, -0.2f, 0.5f}, uniform_light(Rgb{1, 2, 3} * (1 / (1 - albedo))));
}

TEST_CASE("each axis has its coefficient and its sign, in a mirrored node too") {
    const float mirror = GENERATE(1.0f, -1.0f);
    Scene scene;
    const std::array<Rgb, 3> colors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int axis = 0; axis < 3; ++axis) {
        add_quads(scene, {face(cube(1), axis, 1, Facing::inward)}, grey(0, colors[axis]), {.x{mirror, 0, 0}});
    }
    const float along = sh_y1 * 4 * std::sqrt(0.5f) * std::atan(std::sqrt(0.5f));  // The cosine, over one face.
    expect_light(scene, {}, {},
                 {{white * (sh_y0 * 4 * pi / 6), Rgb{0, along, 0}, Rgb{0, 0, along}, Rgb{mirror * along, 0, 0}}});
}

TEST_CASE("an emitter is dark from behind, unless it is double-sided") {
    Scene scene;
    add_box(scene, cube(1), grey(0, white));
    CHECK(trace_probe(World(scene, {}).tracer(), Vector3::Zero(), {0, 256}, 0).sh == RadianceSh{});
    scene.materials[0].double_sided = true;
    expect_light(scene, {}, {}, uniform_light(white));
}

TEST_CASE("a floor reflects albedo E / pi, from either side of its triangles") {
    Scene scene;
    add_wide_floor(scene, grey(0.5f));
    scene.instances[0].transform.y.y = GENERATE(1.0f, -1.0f);
    expect_light(scene, under_sun(3, {0.6f, -0.8f, 0}), {0, 1, 0}, light_from_below(white * (0.5f * 3 * 0.8f / pi)));
}

TEST_CASE("albedo is the factor times the sRGB texture times the vertex colour") {
    Scene scene{.images = {{2, 1, {{128, 255, 0, 255}, {128, 0, 0, 255}}}}};
    Material material = grey(0.8f);
    // Every point reads midway between the two texels.
    material.base_color_texture = Texture{.transform{0, 0, 0.5f, 0, 0, 0.5f}};
    add_wide_floor(scene, material);
    scene.meshes[0].colors.assign(4, {1, 0.5f, 1, 1});
    expect_light(scene, under_sun(pi), {0, 1, 0}, light_from_below({0.8f * 0.21586f, 0.8f * 0.5f * 0.5f, 0}), 8192);
}

TEST_CASE("textures wrap as their sampler says") {
    const auto [wrap, u, green] = GENERATE(table<Wrap, float, float>({{Wrap::repeat, 1.25f, 0},
                                                                      {Wrap::repeat, -0.25f, 1},
                                                                      {Wrap::clamp, 1.25f, 1},
                                                                      {Wrap::clamp, -0.25f, 0},
                                                                      {Wrap::mirror, 1.25f, 1},
                                                                      {Wrap::mirror, 1.75f, 0},
                                                                      {Wrap::mirror, -0.25f, 0}}));
    Scene scene{.images = {{2, 1, {{255, 0, 0, 255}, {255, 255, 0, 255}}}}};
    Material material = grey(0, white);
    material.emission_texture = Texture{.wrap_u = wrap, .nearest = true, .transform{0, 0, u, 0, 0, 0}};
    add_box(scene, cube(1), material, Facing::inward);
    expect_light(scene, {}, {}, uniform_light({1, green, 0}), 512);
}

TEST_CASE("alpha lets light through") {
    Scene scene{.images = {{2, 1, {{0, 0, 0, 255}, {0, 0, 0, 0}}}}};
    Material material = grey(0);
    SECTION("at the holes of a mask") {
        material.alpha_mode = AlphaMode::mask;
        material.base_color_texture = Texture{.nearest = true, .transform{512, 0, 0, 0, 1, 0}};
        add_box(scene, cube(1), material);
        expect_light(scene, white_sky, {}, uniform_light(white * 0.5f), 8192);
    }
    SECTION("in proportion, if blended") {
        material.alpha_mode = AlphaMode::blend;
        material.alpha = 0.25f;
        add_box(scene, cube(1), material);
        add_box(scene, cube(2), material);
        expect_light(scene, white_sky, {}, uniform_light(white * (0.75f * 0.75f)), 8192);
    }
}

TEST_CASE("glass tints the sky, and the sun on its way to a floor") {
    const Rgb tint{0.9f, 0.5f, 0.2f};
    const Material glass{.base_color = tint, .transmission = 1};
    Scene room;
    add_box(room, cube(1), glass);
    expect_light(room, white_sky, {}, uniform_light(tint));

    Scene greenhouse;
    add_wide_floor(greenhouse, grey(0.5f));
    add_wide_floor(greenhouse, glass, 3);
    expect_light(greenhouse, under_sun(pi), {0, 1, 0}, light_from_below(tint * 0.5f));
}

TEST_CASE("only the part of glass that is not metal lets light through") {
    Scene room{.images = {{1, 1, {{0, 255, 153, 255}}}}};
    Material glass{.transmission = 1, .metallic = 0.6f};
    if (GENERATE(false, true)) glass = {.transmission = 1, .metallic = 1, .metallic_roughness_texture = Texture{}};
    add_wide_floor(room, grey(0.5f));
    add_wide_floor(room, glass, 3);
    // The roof passes 0.4 of the sun, and sends 0.6 of the floor's light back.
    const Rgb floor = white * (0.4f * 0.5f / (1 - 0.6f * 0.5f));
    Settings settings = under_sun(pi);
    settings.max_albedo = 1;
    expect_light(room, settings, {0, 1, 0}, sum_of(light_from_below(floor * 0.4f), uniform_light(floor * 0.6f)), 8192);

    Scene safe;
    add_box(safe, cube(1), {.transmission = 1, .metallic = 1});
    CHECK(trace_probe(World(safe, white_sky).tracer(), Vector3::Zero(), {0, 256}, 0).sh == RadianceSh{});
}

TEST_CASE("30 km from the origin, a lamp 5 cm from a surface keeps its light") {
    const int axis = GENERATE(0, 1);
    const Vec3 far{30000, 0, 30000};
    Vec3 normal;
    normal[axis] = 1;
    Box slab = cube(50);
    slab.max[axis] = 0;
    Scene scene;
    add_quads(scene, {face(slab, axis, 1)}, grey(1), Transform{.translation = far});
    Settings settings{.lights = {{.position = far + normal * 0.05f}}};
    settings.max_albedo = 1;
    const World world(scene, settings);

    // Rays from above, evenly over a square of 0.5 m around the lamp's foot, which is on the seam of the two triangles.
    constexpr std::uint32_t rays = 1 << 14;
    constexpr float half = 0.25f, height = 0.05f;
    const Frame frame(to_eigen(normal));
    double lumens = 0;
    for (std::uint32_t i = 0; i < rays; ++i) {
        Sampler sampler(0, i);
        const Vector2 u = (2 * sampler.next_2d() - Vector2::Ones()) * half;
        const Ray ray{to_eigen(far + normal * 2), frame.to_world({u.x(), u.y(), -2}).normalized()};
        lumens += world.tracer().trace_camera_ray(ray, sampler, Bounces::none).direct[0] * pi * 4 * half * half / rays;
    }
    // The solid angle of that square. Rays leave 1.5 cm off the surface here, from where it is 6% larger.
    const float expected = 4 * std::asin(half * half / (half * half + height * height));
    CHECK_THAT(lumens / expected, WithinAbs(1.03, 0.04));
}

TEST_CASE("a smooth metal floor mirrors the sky when materials are pbr") {
    Scene scene;
    add_wide_floor(scene, {.metallic = 1, .roughness = 0});
    Settings settings{.materials = MaterialModel::pbr};
    settings.max_albedo = 1;
    // Red from +X and black from -X: a diffuse floor would blur that, and halve the coefficient.
    settings.sky.image = std::make_shared<SkyImage>(SkyImage{4, 1, {{}, {1, 0, 0}, {1, 0, 0}, {}}});
    expect_light(scene, settings, {0, 1, 0}, {{Rgb{2 * pi * sh_y0, 0, 0}, {}, {}, Rgb{pi * sh_y1, 0, 0}}});
}

TEST_CASE("a normal map leans the normal along u, and against v") {
    const bool has_tangents = GENERATE(false, true);
    Scene scene{.images = {{1, 1, {{204, 153, 226, 255}}}}};                 // (0.6, 0.2, 0.77)
    add_quads(scene, {face(cube(1), 2, 1)}, {.normal_texture = Texture{}});  // u runs along +X, and v along +Y.
    scene.meshes[0].normals.assign(4, {0, 0, 1});
    if (has_tangents) scene.meshes[0].tangents.assign(4, {1, 0, 0, -1});
    Sampler sampler(0, 0);
    const World world(scene, {.sky{.color = white}, .materials = MaterialModel::pbr});
    const Tracer& tracer = world.tracer();
    const Vector3 normal = tracer.trace_camera_ray({{0.1f, 0.2f, 3}, {0, 0, -1}}, sampler).surface.normal;
    CHECK((normal - Vector3(0.6f, -0.2f, 0.7725f).normalized()).norm() < 0.005f);
}

TEST_CASE("rays aimed at a bright patch add no bias, at the probe or later") {
    const SpotInSphere sphere(0.05f, 0.6f);
    // By chance one ray in 1,600 hits the spot, which would leave a standard error of 10% at this count.
    expect_light(sphere.scene, sphere.settings, {}, sphere.truth, 1 << 15);
}

TEST_CASE("light is right far from the origin and at any scale") {
    const auto [shift, scale] = GENERATE(table<float, float>({{5000, 1}, {0, 0.001f}, {0, 1e4f}}));
    const float c = 0.8f * scale, s = 0.6f * scale;
    Scene scene;
    add_box(scene, cube(2), grey(0.5f, white), Facing::inward,
            {{c, 0, -s}, {0, scale, 0}, {s, 0, c}, {shift, shift, shift}});
    const float at = shift + 0.5f * scale;
    expect_light(scene, {.sky{.color = white * 100}}, {at, at, at}, uniform_light(white * 2));
}

TEST_CASE("no sun gets into a sealed room, through shared edges or crossing walls") {
    const float shift = GENERATE(0.0f, 5000.0f);
    const Transform turned{{0.8f, 0, -0.6f}, {0, 1, 0}, {0.6f, 0, 0.8f}, {shift, 0, shift}};
    Scene scene;
    SECTION("one box") {
        add_box(scene, cube(1), grey(0.7f), Facing::inward, turned);
    }
    SECTION("six sheets") {
        for (int wall = 0; wall < 6; ++wall) {
            Box sheet = cube(2);
            sheet.min[wall / 2] = -1, sheet.max[wall / 2] = 1;
            add_quads(scene, {face(sheet, wall / 2, wall % 2)}, grey(0.7f), turned);
        }
    }
    const World world(scene, under_sun(1e5f, {0.2f, -0.9f, 0.3f}));
    const Tracer& tracer = world.tracer();
    CHECK(trace_probe(tracer, {shift + 0.4f, 0.1f, shift}, {0, 1 << 15}, 0).sh == RadianceSh{});
}

TEST_CASE("paths end in a sealed room of albedo 1") {
    Scene scene;
    add_box(scene, cube(1), grey(1), Facing::inward);
    const TracedProbe probe = trace_probe(World(scene, white_sky).tracer(), Vector3::Zero(), {0.03f, 65536}, 0);
    CHECK(probe.sh == RadianceSh{});
    CHECK(probe.rays < 500'000);
}

TEST_CASE("what casts no shadow hides neither sky nor lamp, and is still seen") {
    const int copies = GENERATE(1, 400);  // So many are instanced.
    Scene scene;
    add_wide_floor(scene, grey(0.5f), -1);
    add_box(scene, cube(0.5f), grey(0.9f), Facing::inward);
    scene.instances[1].casts_shadow = false;
    for (int i = 1; i < copies; ++i)
        scene.instances.push_back({.mesh = 1, .transform{.translation{static_cast<float>(i), -5, 0}}});
    Settings settings = white_sky;
    settings.lights = {{.type = LightType::directional, .mode = LightMode::baked, .intensity = pi}};
    expect_light(scene, settings, {}, sum_of(uniform_light(white), light_from({0, 1, 0}, white * pi)));

    const World world(scene, settings);
    Sampler sampler(0, 0);
    CHECK_THAT(world.tracer().trace_camera_ray({Vector3::Zero(), Vector3::UnitX()}, sampler).surface.distance,
               WithinAbs(0.5, 1e-3));
}
