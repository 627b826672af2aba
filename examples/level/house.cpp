#include "house.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "builder.hpp"
#include "libprobe/vector_math.hpp"
#include "textures.hpp"

namespace libprobe::example {
namespace {

constexpr float ceiling = 3.6f, roof = 3.8f;
constexpr Opening store_doorway{4.2f, 5.3f, 2.3f};

struct Palette {
    Finish white, pink, yellow, orange, blue, red, lilac;
    Finish stone, tile, wood, clay, cactus, water, silver, gold, iron, panel, door;
};

Palette mix_palette(Builder& builder) {
    const bake::Texture stucco = builder.add_texture(stucco_texture(), 2);
    const bake::Texture paving = builder.add_texture(paving_texture(), 3.2f);
    const bake::Texture planks = builder.add_texture(plank_texture(), 1.8f);
    const auto textured = [&](const char* name, Rgb color, const bake::Texture& texture, float roughness = 1) {
        return builder.add_finish(
            {.name = name, .base_color = color, .base_color_texture = texture, .roughness = roughness});
    };
    const auto smooth = [&](const char* name, Rgb color, float metallic, float roughness) {
        return builder.add_finish({.name = name, .base_color = color, .metallic = metallic, .roughness = roughness});
    };
    return {
        .white = textured("white stucco", {0.84f, 0.82f, 0.78f}, stucco),
        .pink = textured("pink stucco", {0.85f, 0.07f, 0.25f}, stucco),
        .yellow = textured("yellow stucco", {0.9f, 0.56f, 0.03f}, stucco),
        .orange = textured("orange stucco", {0.85f, 0.22f, 0.04f}, stucco),
        .blue = textured("blue stucco", {0.03f, 0.22f, 0.85f}, stucco),
        .red = textured("red stucco", {0.8f, 0.04f, 0.025f}, stucco),
        .lilac = textured("lilac stucco", {0.42f, 0.24f, 0.7f}, stucco),
        .stone = textured("limestone", {0.4f, 0.36f, 0.33f}, paving, 0.8f),
        .tile = textured("gallery floor", {0.68f, 0.6f, 0.52f}, paving, 0.6f),
        .wood = textured("pine", {0.55f, 0.29f, 0.12f}, planks, 0.7f),
        .clay = textured("clay", {0.56f, 0.2f, 0.09f}, stucco, 0.7f),
        .cactus = smooth("cactus", {0.09f, 0.27f, 0.09f}, 0, 0.6f),
        .water = smooth("water", {0.01f, 0.3f, 0.36f}, 0, 0.06f),
        .silver = smooth("mirror ball", {0.92f, 0.92f, 0.9f}, 1, 0.03f),
        .gold = smooth("gold leaf", {0.95f, 0.68f, 0.25f}, 1, 0.35f),
        .iron = smooth("iron", {0.04f, 0.04f, 0.04f}, 0, 0.5f),
        .panel = builder.add_finish({.name = "light panel", .base_color{0.2f, 0.2f, 0.2f}, .emission{1.2f, 5, 3.6f}}),
        .door = builder.add_finish(
            {.name = "door", .base_color{0.4f, 0.17f, 0.07f}, .base_color_texture = planks, .roughness = 0.6f},
            {-5.06f, 0, store_doorway.from}),
    };
}

/// A transform at `position` whose -Z looks along `direction`, which is not vertical.
bake::Transform looking(const Vec3& position, const Vec3& direction) {
    const Vec3 back = direction * (-1 / length(direction));
    const Vec3 right = Vec3{back.z, 0, -back.x} * (1 / std::hypot(back.x, back.z));
    const Vec3 up{back.y * right.z, back.z * right.x - back.x * right.z, -back.y * right.x};
    return {right, up, back, position};
}

void add_jar(Builder& builder, const Vec3& base, float height, Finish finish) {
    std::vector<Ring> outline{{0, 0},         {0.17f, 0},     {0.26f, 0.12f}, {0.35f, 0.3f},  {0.4f, 0.5f},
                              {0.38f, 0.66f}, {0.29f, 0.8f},  {0.17f, 0.88f}, {0.15f, 0.93f}, {0.2f, 0.98f},
                              {0.18f, 1},     {0.12f, 0.94f}, {0, 0.9f}};
    for (Ring& ring : outline) ring = {ring.radius * height, ring.height * height};
    builder.turn(base, outline, finish);
}

void add_cactus(Builder& builder, const Vec3& base, float height, Finish finish) {
    const std::array<Ring, 6> outline{
        {{0, 0}, {0.09f, 0}, {0.12f, height / 3}, {0.115f, height - 0.16f}, {0.075f, height - 0.04f}, {0, height}}};
    builder.turn(base, outline, finish, 7);
}

void add_table(Builder& builder, const Box& box, Finish finish) {
    constexpr float board = 0.08f, overhang = 0.15f;
    const float underside = box.max.y - board;
    builder.box({{box.min.x, underside, box.min.z}, box.max}, finish);
    for (const float z : {box.min.z + overhang, box.max.z - overhang - board}) {
        builder.box({{box.min.x + 0.04f, box.min.y, z}, {box.max.x - 0.04f, underside, z + board}}, finish);
    }
}

void build_shell(Builder& builder, const Palette& p) {
    builder.box({{-10.2f, -0.2f, -8.2f}, {0, 0, 8.2f}}, p.tile);
    builder.box({{0, -0.2f, -8.2f}, {10.2f, 0, 8.2f}}, p.stone);
    builder.wall({{-10.2f, 0, -8.2f}, {-10, 5, -3}}, p.white, p.white);
    builder.wall({{-10.2f, 0, -3}, {-10, roof, 8.2f}}, p.white, p.white);
    builder.wall({{-10, 0, 8}, {0, roof, 8.2f}}, p.white, p.white);
}

/// Open to the courtyard through a colonnade, and to the sky through a slatted strip along the yellow wall.
void build_gallery(Builder& builder, const Palette& p) {
    builder.wall({{-5.12f, 0, -3}, {-5, roof, 8}}, p.white, p.yellow, {{-2.2f, -1, 2.3f}, store_doorway});
    builder.box({{-5.09f, 0, store_doorway.from}, {-5.03f, store_doorway.top, store_doorway.to}}, p.door);
    builder.wall({{-0.36f, 0, -3}, {0, ceiling, 8}}, p.white, p.white,
                 {{-2.7f, -0.5f, 3.2f}, {-0.14f, 2.1f, 3.2f}, {2.46f, 5.4f, 3.2f}, {5.76f, 7.7f, 3.2f}});
    builder.box({{-3.2f, ceiling, -3}, {0, roof, 8}}, p.white);
    for (int i = 0; i < 18; ++i) {
        const float z = -2.7f + 0.6f * i;
        builder.box({{-5, ceiling + 0.02f, z}, {-3.2f, roof - 0.04f, z + 0.09f}}, p.wood);
    }

    add_table(builder, {{-4.9f, 0, 0}, {-4.4f, 0.45f, 2.4f}}, p.wood);
    add_jar(builder, {-4.3f, 0, -2.5f}, 0.95f, p.clay);
    builder.box({{-1.65f, 1.1f, -3}, {-0.65f, 2.5f, -2.96f}}, p.gold);
    builder.box({{-0.95f, 0, 2}, {-0.4f, 0.55f, 2.55f}}, p.white);
    builder.sphere({-0.675f, 0.87f, 2.275f}, 0.32f, p.silver);
}

/// A tall room whose only daylight falls down its blue wall.
void build_blue_room(Builder& builder, const Palette& p) {
    builder.wall({{-10, 0, -8.2f}, {0, 5, -8}}, p.white, p.blue);
    builder.wall({{-10, 0, -3.12f}, {0, 5, -3}}, p.white, p.white, {{-8.4f, -7.2f, 2.3f}, {-3.7f, -2, 2.8f}});
    builder.wall({{-0.12f, 0, -8}, {0, 5, -3.12f}}, p.white, p.lilac);
    builder.box({{-10, 4.8f, -5.2f}, {-0.12f, 5, -3.12f}}, p.white);
    builder.box({{-10, 4.8f, -8}, {-6, 5, -5.2f}}, p.white);
    builder.box({{-2.2f, 0, -7.2f}, {-1.7f, 4.8f, -6.9f}}, p.red);
    add_jar(builder, {-3.1f, 0, -7.3f}, 1.2f, p.white);
    builder.box({{-10, 0.6f, -6.6f}, {-9.95f, 3, -5.2f}}, p.panel);
}

/// The study, lit by lamps, and the store.
void build_west_rooms(Builder& builder, const Palette& p) {
    builder.box({{-10, ceiling, -3}, {-5.12f, roof, 8}}, p.white);
    builder.wall({{-10, 0, 2.45f}, {-5.12f, ceiling, 2.55f}}, p.red, p.white);
    add_table(builder, {{-9.3f, 0, -0.4f}, {-8.3f, 0.76f, 1.8f}}, p.wood);
    add_jar(builder, {-8.8f, 0.76f, 1.3f}, 0.4f, p.blue);

    const std::array<Ring, 5> shade{{{0, 0.16f}, {0.26f, 0}, {0.27f, 0.01f}, {0.012f, 0.22f}, {0.012f, 1.3f}}};
    builder.turn({-8.8f, 2.3f, 0.6f}, shade, p.iron);
    builder.scene.lights.push_back({.type = bake::LightType::spot,
                                    .color{1, 0.8f, 0.55f},
                                    .intensity = 14,
                                    .position{-8.8f, 2.28f, 0.6f},
                                    .inner_cone = 0.5f,
                                    .outer_cone = 0.95f});
    builder.scene.lights.push_back({.color{1, 0.72f, 0.42f}, .intensity = 3, .position{-6.3f, 2.5f, 1.3f}});

    builder.box({{-9.7f, 0, 6.5f}, {-8.5f, 1, 7.7f}}, p.wood);
    add_jar(builder, {-9.2f, 0, 3.5f}, 1.1f, p.clay);
}

void build_courtyard(Builder& builder, const Palette& p) {
    builder.wall({{0, 0, -8.2f}, {10.2f, 5, -8}}, p.white, p.pink);
    builder.wall({{10, 0, -8}, {10.2f, 3, 8.2f}}, p.white, p.white);
    builder.wall({{0, 0, 8}, {10, 3, 8.2f}}, p.white, p.white);
    builder.wall({{0.8f, 0, -1.3f}, {4.3f, 4.2f, -1}}, p.pink, p.pink);
    builder.wall({{5.6f, 0, -3.3f}, {10, 3.4f, -3}}, p.orange, p.orange, {{8.3f, 9.3f, 2.3f}});
    for (int step = 1; step <= 12; ++step) {
        const float x = 5.4f + 0.35f * step, y = 0.25f * step;
        builder.box({{x, y - 0.08f, -8}, {x + 0.35f, y, -7.1f}}, p.white);
    }

    constexpr Box pool{{1.9f, 0, 0.2f}, {5.6f, 0.08f, 4}};
    constexpr float rim = 0.2f, rim_top = 0.14f;
    builder.box(pool, p.water);
    for (const float x : {pool.min.x - rim, pool.max.x}) {
        builder.box({{x, 0, pool.min.z - rim}, {x + rim, rim_top, pool.max.z + rim}}, p.white);
    }
    for (const float z : {pool.min.z - rim, pool.max.z}) {
        builder.box({{pool.min.x, 0, z}, {pool.max.x, rim_top, z + rim}}, p.white);
    }

    constexpr std::array heights{1.7f, 2.5f, 2.1f, 2.8f, 1.4f};
    for (std::size_t i = 0; i < heights.size(); ++i) {
        add_cactus(builder, {6.3f + 0.27f * i, 0, i % 2 ? -2.4f : -2.1f}, heights[i], p.cactus);
    }
    add_jar(builder, {2.9f, 0, -0.5f}, 1.1f, p.white);
}

}  // namespace

bake::Scene build_house() {
    Builder builder;
    const Palette palette = mix_palette(builder);
    builder.scene.lights.push_back({.type = bake::LightType::directional,
                                    .color{1, 0.93f, 0.8f},
                                    .intensity = 14,
                                    .direction{-0.45f, -0.72f, -0.53f}});
    build_shell(builder, palette);
    build_gallery(builder, palette);
    build_blue_room(builder, palette);
    build_west_rooms(builder, palette);
    build_courtyard(builder, palette);
    builder.scene.cameras.push_back({looking({-3.3f, 1.55f, 6.6f}, {0.3f, 0, -1}), 0.92f});
    return std::move(builder.scene);
}

std::vector<Vec3> walk_corners() {
    return {{-2.75f, 1, 2.9f}, {-2.85f, 1, -4.6f}, {-7.8f, 1, -5},  {-7.8f, 1, -1.6f},
            {-3.5f, 1, -1.6f}, {0.8f, 1, 1.4f},    {0.9f, 1, 3.6f}, {-1.8f, 1, 4.2f}};
}

}  // namespace libprobe::example
