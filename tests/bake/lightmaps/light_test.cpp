// What users of other lightmappers complain of, against closed forms. Where there is noise, a bound on the worst of
// 256 points is four times the RMS error that was asked for.

#include "bake/lightmaps/lit_scene.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "schedule/thread_scheduler.hpp"
#include "support/catch.hpp"
#include "verify/verify_lightmaps.hpp"

using namespace libprobe;
using namespace libprobe::test;
using bake::to_eigen;
using bake::to_vec3;

namespace {

bake::Light baked_lamp(const Vec3& position, float candela) {
    return {.type = bake::LightType::point, .mode = bake::LightMode::baked, .intensity = candela, .position = position};
}

bake::Light baked_sun(const Vector3& toward, const Rgb& color = {1, 1, 1}) {
    return {.type = bake::LightType::directional,
            .mode = bake::LightMode::baked,
            .color = color,
            .direction = to_vec3(-toward)};
}

bake::Settings under_white_sky(float texel_size) {
    bake::Settings settings = lightmap_settings(texel_size);
    settings.sky.color = {1, 1, 1};
    settings.max_albedo = 1;  // So that white on white is a furnace.
    return settings;
}

Vector3 on_circle(float radius, float turns, float height = 0) {
    return {radius * std::cos(2 * pi * turns), height, -radius * std::sin(2 * pi * turns)};
}

/// Facing outward, with its corners on a circle.
std::vector<Quad> prism(int sides, float radius, float height) {
    std::vector<Quad> quads;
    for (int i = 0; i < sides; ++i) {
        const float from = static_cast<float>(i) / sides, to = static_cast<float>((i + 1) % sides) / sides;
        quads.push_back({to_vec3(on_circle(radius, from)), to_vec3(on_circle(radius, to)),
                         to_vec3(on_circle(radius, to, height)), to_vec3(on_circle(radius, from, height))});
    }
    return quads;
}

/// Lambert's formula, for a polygon of radiance 1 that is wholly above the horizon.
float lux_from(const Quad& quad, const Vector3& point) {
    float sum = 0;
    for (int i = 0; i < 4; ++i) {
        const Vector3 a = (to_eigen(quad[i]) - point).normalized(),
                      b = (to_eigen(quad[(i + 1) % 4]) - point).normalized();
        sum += std::atan2(a.cross(b).norm(), a.dot(b)) * a.cross(b).normalized().y();
    }
    return std::abs(sum) / 2;
}

}  // namespace

TEST_CASE("a glowing room is lit evenly to its corners, and a probe in it agrees", "[lightmaps]") {
    bake::Scene scene;
    add_box(scene, {{-1, 0, -1}, {1, 2, 1}}, grey(0.5f, {1, 1, 1}), Facing::inward);
    bake::Settings settings = lightmap_settings(0.2f);
    settings.transport = bake::Transport::shared;
    settings.error = 0.06f;
    const LitScene lit(scene, settings);
    const float truth = 2 * pi;  // pi Le / (1 - albedo)
    CHECK(worst_of([&](float u, float v) {
              return std::abs(lit.lux({2 * u - 1, 0, 2 * v * v * v - 1})[0] / truth - 1);
          }) < 0.1f);
    CHECK(lit.report.rms_error < settings.error);
    const Rgb moving = runtime::ProbeSet::load(lit.baked.file)->irradiance({0, 1, 0}, {0, 1, 0});
    CHECK_THAT(moving.r, WithinRel(lit.lux({0, 0, 0})[0], 0.1f));
}

TEST_CASE("no light gets under a wall that is a tenth of a texel thick, or has no thickness", "[lightmaps]") {
    const auto [sides, thickness, mips] = GENERATE(table<int, float, int>({{4, 0.02f, 0}, {4, 0, 2}, {24, 0.02f, 0}}));
    CAPTURE(sides, thickness);
    const float radius = 1.9f, apothem = radius * std::cos(pi / sides);
    bake::Scene scene;
    add_quads(scene, {floor_quad(2.9f)}, grey(0), yawed(0.37f));
    std::vector<Quad> walls = prism(sides, radius + thickness / std::cos(pi / sides), 1);
    for (Quad inner : thickness > 0 ? prism(sides, radius, 1) : std::vector<Quad>()) {
        std::ranges::reverse(inner);
        walls.push_back(inner);
    }
    add_quads(scene, walls, double_sided(grey(0)));
    bake::Settings settings = lightmap_settings(0.2f);
    settings.lightmaps->mips = mips;
    // The lamp is inside, so that the floor is lit right up to the wall, and black beyond.
    settings.lights = {baked_lamp({0, 0.9f, 0}, 1)};
    const LitScene lit(scene, settings);

    const auto beside_wall = [&, count = sides](float away, float along) -> Vector3 {
        const float middle = (std::floor(along * count) + 0.5f) / count,
                    aside = 1.9f * (std::fmod(along * count, 1.0f) - 0.5f);
        return on_circle(apothem + away, middle) + on_circle(aside * radius * std::sin(pi / count), middle + 0.25f);
    };
    const float outside = thickness + 0.005f;
    CHECK(lit.report.wall_cuts > 0);
    for (int level = 0; level <= mips; ++level)
        CHECK(worst_of([&](float u, float v) {
                  return lit.lux(beside_wall(outside + 0.3f * u * u, v), upward, level)[0];
              }) < 1e-4f);
    CHECK(worst_of([&](float u, float v) {
              const Vector3 point = beside_wall(-0.005f - 0.3f * u * u, v);
              return std::abs(lit.lux(point)[0] * std::pow(point.squaredNorm() + 0.81f, 1.5f) / 0.9f - 1);
          }) < 0.2f);  // The light falls by a third across a texel there.
}

TEST_CASE("no daylight gets through the gentle folds of a round room that has no outer wall", "[lightmaps]") {
    const int sides = GENERATE(24, 61);
    const float radius = 4, apothem = radius * std::cos(pi / sides);
    std::vector<Quad> shell = prism(sides, radius, 2);
    for (Quad& wall : shell) std::ranges::reverse(wall);
    shell.push_back(floor_quad(4.5f));
    shell.push_back(face({{-4.5f, 0, -4.5f}, {4.5f, 2, 4.5f}}, 1, 1, Facing::inward));
    bake::Scene scene;
    add_quads(scene, shell, grey(0));
    const LitScene lit(scene, under_white_sky(0.2f));
    CHECK(worst_of([&](float u, float v) {
              const float middle = (std::floor(u * sides) + 0.5f) / sides,
                          aside = 1.9f * (std::fmod(u * sides, 1.0f) - 0.5f) * radius * std::sin(pi / sides);
              return lit.lux(on_circle(apothem, middle, 0.5f + v) + on_circle(aside, middle + 0.25f),
                             -on_circle(1, middle))[0];
          }) == 0);
}

TEST_CASE("a sunken box and a rug leave no halo", "[lightmaps]") {
    const bool is_double_sided = GENERATE(false, true);
    bake::Material chalk = grey(1);
    chalk.double_sided = is_double_sided;
    bake::Scene scene;
    add_quads(scene, {floor_quad(2)}, chalk);
    add_box(scene, {{-1.5f, -0.3f, -0.8f}, {-0.2f, 0.7f, 0.8f}}, chalk, Facing::outward, yawed(0.2f));
    add_quads(scene, {face({{0.45f, 0, -0.8f}, {1.55f, 0.005f, 0.8f}}, 1, 1)}, chalk, yawed(0.2f));
    const LitScene lit(scene, under_white_sky(0.2f));
    // White on white, all is lit as by the open sky.
    for (const float edge : {-0.195f, 1.555f}) {
        CHECK(worst_of([&](float u, float v) {
                  return std::abs(
                      lit.lux(to_eigen(yawed(0.2f)) * Vector3(edge + 0.2f * u, 0, 1.6f * v - 0.8f))[0] / pi - 1);
              }) < 0.06f);
    }
}

TEST_CASE("a double-sided block that is a solid at its corners and a room within leaves no halo", "[lightmaps]") {
    const float yaw = GENERATE(0.2f, 0.5f, 0.8f);
    bake::Material chalk = grey(1);
    chalk.double_sided = true;
    bake::Scene scene;
    add_quads(scene, {floor_quad(2)}, chalk);
    add_box(scene, {{-1, -0.3f, -1}, {1, 1, 1}}, chalk, Facing::outward, yawed(yaw));
    const LitScene lit(scene, under_white_sky(0.2f));
    CHECK(worst_of([&](float u, float v) {
              const auto side = to_eigen(yawed(yaw + std::floor(4 * u) * pi / 2));
              return std::abs(lit.lux(side * Vector3(1.01f, 0, 2 * v - 1))[0] / pi - 1);
          }) < 0.06f);
}

TEST_CASE("the side of a post in a wall shows the light of each room along its rims", "[lightmaps]") {
    bake::Scene scene;
    add_box(scene, {{-1, 0, -1}, {1, 2, 1}}, grey(0), Facing::inward);
    add_box(scene, {{-1.1f, -0.1f, -0.05f}, {1.1f, 2.1f, 0.05f}}, grey(0));
    add_box(scene, {{0, -0.1f, -0.06f}, {0.12f, 2.1f, 0.06f}}, grey(0));
    scene.instances.back().lightmap = bake::LightmapUse::always;
    bake::Settings settings = lightmap_settings(0.2f);
    settings.lights = {baked_lamp({0.92f, 1, 0.655f}, 1)};
    const LitScene lit(scene, settings);
    CHECK_THAT(lit.lux({0.12f, 1, 0.055f}, Vector3::UnitX())[0], WithinRel(0.8f, 0.06f));
    CHECK(lit.lux({0.12f, 1, -0.055f}, Vector3::UnitX())[0] == 0);
}

TEST_CASE("separate tiles of other sizes meet without a seam", "[lightmaps]") {
    bake::Scene scene;
    add_quads(scene, {face({{-1, -1, -1}, {0, 0, 1}}, 1, 1)}, grey(0.5f));
    add_quads(scene, {face({{0, -1, -1.23f}, {0.9f, 0, 1.1f}}, 1, 1)}, grey(0.5f));
    add_box(scene, {{0.5f, 0.8f, 0}, {0.7f, 1, 0.2f}}, grey(0, {50, 50, 50}));
    scene.instances[1].texel_size = 0.17f;
    bake::Settings settings = lightmap_settings(0.11f);
    settings.lights = {baked_lamp({-0.3f, 1, 0.2f}, 3)};
    const LitScene lit(scene, settings);
    CHECK(
        worst_of([&](float u, float /*v*/) {
            return std::abs(lit.lux({-1e-4f, 0, 1.98f * u - 0.99f})[0] / lit.lux({1e-4f, 0, 1.98f * u - 0.99f})[0] - 1);
        }) < 0.01f);
    CHECK_THAT(lit.texel_size({0.5f, 0, 0}), WithinRel(0.17f, 0.1f));
}

TEST_CASE("a coarse smooth column has no facets, stripes or seams in grazing light", "[lightmaps]") {
    constexpr int sides = 10;
    bake::Scene scene;
    add_quads(scene, prism(sides, 1, 0.6f), grey(0.5f));
    for (const Vec3& position : scene.meshes[0].positions)
        scene.meshes[0].normals.push_back({position.x, 0, position.z});
    const Vector3 sun = on_circle(1, 0.23f);
    bake::Settings settings = lightmap_settings(0.05f);
    settings.lights = {baked_sun(sun)};
    const LitScene lit(scene, settings);
    CHECK(lit.report.charts > 1);
    CHECK(worst_of([&](float u, float v) {
              const float side = std::floor(u * sides), along = u * sides - side;
              const Vector3 point = (1 - along) * on_circle(1, side / sides) + along * on_circle(1, (side + 1) / sides);
              const float lux = lit.lux(point + 0.6f * v * upward, on_circle(1, (side + 0.5f) / sides))[0];
              return std::abs(lux - std::max(0.0f, point.normalized().dot(sun)));
          }) < 0.02f);  // The mean over a texel on the terminator is a quarter of its angle, 0.013.
}

TEST_CASE("light through a slit, or from a small emitter, comes to the error that is stated", "[lightmaps]") {
    const bool is_slit = GENERATE(true, false);
    const Quad opening = face({{-0.6f, 0, -0.04f}, {0.6f, 1.5f, 0.04f}}, 1, 1, Facing::inward);
    bake::Scene scene;
    add_quads(scene, {floor_quad(1)}, grey(0));
    if (is_slit) {
        for (const Box& roof : {Box{{-1, 0, -1}, {1, 1.5f, -0.04f}}, Box{{-1, 0, 0.04f}, {1, 1.5f, 1}},
                                Box{{-1, 0, -0.04f}, {-0.6f, 1.5f, 0.04f}}, Box{{0.6f, 0, -0.04f}, {1, 1.5f, 0.04f}}})
            add_quads(scene, {face(roof, 1, 1, Facing::inward)}, grey(0));
        for (const int wall : {0, 1, 4, 5})
            add_quads(scene, {face({{-1, 0, -1}, {1, 1.5f, 1}}, wall / 2, wall % 2, Facing::inward)}, grey(0));
    } else {
        add_quads(scene, {opening}, grey(0, {1, 1, 1}));
    }
    for (bake::Instance& other : std::span(scene.instances).subspan(1)) other.lightmap = bake::LightmapUse::never;
    const bake::Settings settings = is_slit ? under_white_sky(0.08f) : lightmap_settings(0.08f);
    const LitScene lit(scene, settings);

    float squares = 0;
    const float worst = worst_of([&](float u, float v) {
        const Vector3 point(2 * u - 1, 0, 2 * v - 1);
        const float error = lit.lux(point)[0] / lux_from(opening, point) - 1;
        squares += error * error / 256;
        return std::abs(error);
    });
    CAPTURE(is_slit, lit.report.rms_error);
    CHECK(worst < 4 * settings.error);
    CHECK(std::sqrt(squares) < 1.2f * settings.error);
    CHECK_THAT(lit.report.rms_error, WithinAbs(std::sqrt(squares), settings.error / 2));
}

TEST_CASE("the filter keeps a faint streak of light that is two texels wide", "[lightmaps]") {
    // A low slit in a glowing roof, with a brighter panel far above it.
    constexpr float texel = 0.08f, half_slit = 0.04f;
    const Quad panel = face({{-4, 0, -0.08f}, {4, 4, 0.08f}}, 1, 1, Facing::inward);
    const std::vector<Quad> roof{face({{-4, 0, -4}, {4, 2, -half_slit}}, 1, 1, Facing::inward),
                                 face({{-4, 0, half_slit}, {4, 2, 4}}, 1, 1, Facing::inward)};
    bake::Scene scene;
    add_quads(scene, {floor_quad(1)}, grey(0));
    add_quads(scene, roof, grey(0, {1, 1, 1}));
    add_quads(scene, {panel}, grey(0, {30, 30, 30}));
    for (bake::Instance& other : std::span(scene.instances).subspan(1)) other.lightmap = bake::LightmapUse::never;
    bake::Settings settings = lightmap_settings(texel), exact = settings;
    exact.error = settings.error / 4;
    const LitScene lit(scene, settings), converged(scene, exact);
    // Sums along the streak, so that what is left of the error is blur.
    const auto row = [](const LitScene& level, float z) {
        float sum = 0;
        for (int i = -10; i < 10; ++i) sum += level.lux({i * texel, 0, z})[0];
        return sum;
    };
    REQUIRE(row(converged, 0) > 1.2f * row(converged, 3 * texel));
    CHECK_THAT(row(lit, 0), WithinRel(row(converged, 0), settings.error));
}

TEST_CASE("a cut-out casts a cut-out shadow, with an edge of a texel or two", "[lightmaps]") {
    bake::Scene scene{.images{{2, 1, {{0, 0, 0, 255}, {0, 0, 0, 0}}}}};
    add_quads(scene, {floor_quad(1)}, grey(0));
    bake::Material leaf{.base_color_texture = bake::Texture{.nearest = true}, .alpha_mode = bake::AlphaMode::mask};
    add_quads(scene, {face({{-1, 0, -1}, {1, 1, 1}}, 1, 1)}, leaf);  // Its u runs along z.
    bake::Settings settings = lightmap_settings(0.1f);
    settings.lights = {baked_sun(upward)};
    const LitScene lit(scene, settings);
    CHECK(worst_of([&](float u, float v) { return lit.lux({1.6f * u - 0.8f, 0, -0.17f - 0.6f * v})[0]; }) < 0.005f);
    CHECK(worst_of([&](float u, float v) {
              return std::abs(lit.lux({1.6f * u - 0.8f, 0, 0.17f + 0.6f * v})[0] - 1);
          }) < 0.005f);
}

TEST_CASE("a sheet has a light on each side, only from baked lamps, and a solid has no inside", "[lightmaps]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(1)}, double_sided(grey(0)));
    add_box(scene, {{3, 0, 0}, {3.5f, 0.5f, 0.5f}}, double_sided(grey(0)));
    bake::Settings settings = lightmap_settings(0.1f);
    settings.lights = {baked_sun(upward, {1, 0, 0}), baked_sun(-upward, {0, 1, 0}), baked_sun(upward, {0, 0, 1})};
    settings.lights[2].mode = bake::LightMode::indirect;
    const LitScene lit(scene, settings);
    CHECK(lit.lux({0.3f, 0, 0.2f}).isApprox(Color(1, 0, 0), 0.003f));
    CHECK(lit.lux({0.3f, 0, 0.2f}, -upward).isApprox(Color(0, 1, 0), 0.003f));
    const LightmapMesh &sheet = lit.lightmaps.meshes[lit.lightmaps.instances[0].mesh],
                       &solid = lit.lightmaps.meshes[lit.lightmaps.instances[1].mesh];
    CHECK((sheet.triangles.size() == 4 && sheet.first_sheet_triangle == 0 && sheet.first_back_vertex == 4));
    CHECK((solid.triangles.size() == 12 && solid.first_sheet_triangle == 12));
}

TEST_CASE("a directional lightmap turns with a mapped normal, colour by colour", "[lightmaps]") {
    bake::Scene scene;
    add_quads(scene, {floor_quad(0.5f)}, grey(0));
    const Vector3 red = Vector3(1, 1, 0).normalized(), green = Vector3(-1, 2, 1).normalized(),
                  mapped = Vector3(0.5f, 1, -0.2f).normalized();
    bake::Settings settings = lightmap_settings(0.1f);
    settings.lights = {baked_sun(red, {1, 0, 0}), baked_sun(green, {0, 1, 0})};
    settings.sky.color = {0, 0, 1 / pi};
    settings.lightmaps->directional = true;
    const Color lux = LitScene(scene, settings).mapped_lux({0, 0, 0}, upward, mapped);
    CHECK_THAT(lux[0], WithinAbs(red.dot(mapped), 0.015));  // A slope has steps of 0.03.
    CHECK_THAT(lux[1], WithinAbs(green.dot(mapped), 0.015));
    CHECK_THAT(lux[2], WithinAbs(1, 0.08));
}

TEST_CASE("a room a million times darker than the day keeps its precision", "[lightmaps]") {
    bake::Scene scene;
    add_box(scene, {{-1, 0, -1}, {1, 1, 1}}, grey(0), Facing::inward);
    add_quads(scene, {face({{3, -1, 0}, {4, 0, 1}}, 1, 1)}, grey(0));
    bake::Settings settings = lightmap_settings(0.1f);
    settings.lights = {baked_sun(upward), baked_lamp({0, 0.9f, 0}, 1e-6f)};
    const LitScene lit(scene, settings);
    CHECK_THAT(lit.lux({3.5f, 0, 0.5f})[0], WithinRel(1, 0.003f));
    CHECK(worst_of([&](float u, float v) {
              const Vector3 point(u - 0.5f, 0, v - 0.5f);
              return std::abs(lit.lux(point)[0] * std::pow(point.squaredNorm() + 0.81f, 1.5f) / 0.9e-6f - 1);
          }) < 0.02f);
    CHECK(lit.report.encoding_error < 0.002f);
}

TEST_CASE("a frame that is pushed through a wall shows the light of each side, however little of it stands out",
          "[lightmaps]") {
    // The wall is thinner than a texel, or thicker than the reach of a read. The frame stands out by 6 mm.
    const float half = GENERATE(0.02f, 0.13f, 0.22f), turn = GENERATE(0.0f, 0.6f);
    CAPTURE(half, turn);
    bake::Scene scene;
    add_box(scene, {{-2, -2, -half}, {2, 2, half}}, grey(0));
    const float depth = (half + 0.006f) / std::cos(turn) + 0.06f * std::tan(turn);
    add_box(scene, {{-0.06f, -0.5f, -depth}, {0.06f, 0.5f, depth}}, grey(0), Facing::outward, yawed(turn));
    bake::Settings settings = lightmap_settings(0.1f);
    const Vector3 toward = Vector3(0, 1, 1).normalized();
    settings.lights = {baked_sun(toward)};
    const LitScene lit(scene, settings);
    // On its top, 3 mm from the wall.
    const auto beside_wall = [&](float side) {
        return Vector3(side * (half + 0.003f) * std::tan(turn), 0.5f, side * (half + 0.003f));
    };
    CHECK_THAT(lit.lux(beside_wall(1))[0], WithinRel(toward.y(), 0.02f));
    CHECK(lit.lux(beside_wall(-1))[0] < 1e-3f);
}

TEST_CASE("a coarser level of detail inside the finest has its light, and no light of its own", "[lightmaps]") {
    bake::Scene scene;
    add_quads(scene, prism(24, 0.5f, 1), grey(0));
    add_quads(scene, prism(6, 0.5f, 1), grey(0, {9, 9, 9}));
    scene.instances[0].lod_group = scene.instances[1].lod_group = 0;
    scene.instances[1].lod = 1;
    bake::Settings settings = lightmap_settings(0.1f);
    const Vector3 normal = on_circle(1, 1.0f / 12);
    settings.lights = {baked_sun(normal)};
    CHECK_THAT(LitScene(scene, settings).lux(on_circle(0.5f * std::cos(pi / 6), 1.0f / 12, 0.5f), normal)[0],
               WithinRel(1, 0.02));
}

TEST_CASE("a card of grass whose normals point up has the light of the ground, whichever way it leans", "[lightmaps]") {
    const float lean = GENERATE(-0.3f, 0.0f, 0.3f);
    bake::Scene scene;
    add_quads(scene, {{{{-0.4f, 0, 0}, {0.4f, 0, 0}, {0.4f, 0.6f, 0.6f * lean}, {-0.4f, 0.6f, 0.6f * lean}}}},
              {.base_color{}, .alpha = 0.7f, .alpha_mode = bake::AlphaMode::blend, .double_sided = true});
    scene.meshes[0].normals.assign(4, {0, 1, 0});
    bake::Settings settings = lightmap_settings(0.1f);
    settings.lights = {baked_sun(upward)};
    const LitScene lit(scene, settings);
    for (const float side : {-1.0f, 1.0f})
        CHECK_THAT(lit.lux({0, 0.3f, 0.3f * lean}, side * Vector3(0, -lean, 1).normalized())[0], WithinRel(1, 0.02));
}

TEST_CASE("verification finds the error, the leaks and the black lines that are put in a lightmap", "[lightmaps]") {
    bake::Scene scene;
    add_box(scene, {{-1.5f, 0, -1.5f}, {1.5f, 2.5f, 1.5f}}, grey(0, {1, 1, 1}), Facing::inward);
    bake::Settings settings = lightmap_settings(0.25f);
    Lightmaps lightmaps = LitScene(scene, settings).lightmaps;
    const bake::World world(scene, settings);
    bake::ThreadScheduler threads(1);
    const auto verify = [&](float factor) {
        Lightmaps scaled = lightmaps;
        scaled.pages[0].scale *= factor;
        return bake::verify_lightmaps(world, scaled, {.count = 20}, threads);
    };
    const bake::LightmapVerification right = verify(1), bright = verify(4), dark = verify(0.1f);
    CHECK((right.open.points == 20 && right.creases.points == 20));
    CHECK(std::max(right.open.p90, right.creases.p90) < 0.08f);  // 3% of the bake and 2% of the paths, twice.
    CHECK(right.leaks.count + right.black_lines.count == 0);
    CHECK_THAT(bright.open.median, WithinAbs(3, 0.15));
    CHECK((bright.leaks.count == 40 && bright.black_lines.count == 0));
    CHECK((dark.black_lines.count == 40 && dark.leaks.count == 0));
    for (const bake::Discrepancy& place : right.creases.worst) {
        const Eigen::Array3f to_walls =
            Eigen::Array3f(1.5f, 1.25f, 1.5f) - (to_eigen(place.position).array() - Eigen::Array3f(0, 1.25f, 0)).abs();
        CHECK((to_walls < 0.012f).count() >= 2);
    }
}
