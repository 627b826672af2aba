// Random edits one after another, each of whose results is held to a fresh bake.

#include <random>

#include "bake/edit/rooms_in_a_row.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

constexpr std::uint32_t kinds_of_edit = 10;

/// Each changes some room's light by well over the error. Returns what it did.
std::string edit_at_random(RoomsInARow& level, std::uint32_t kind, std::mt19937& random) {
    const auto between = [&](float low, float high) {
        return std::lerp(low, high, static_cast<float>(random() % 1000) / 999);
    };
    const auto room = static_cast<int>(random() % level.rooms);
    const float x = RoomsInARow::width * static_cast<float>(room);
    const std::string number = std::to_string(room);
    const Vec3 aloft{x + between(0.5f, 2.5f), 2, between(0.5f, 2.5f)};
    std::vector<bake::Light>& lights = level.scene.lights;
    bake::Light& lamp = lights[random() % lights.size()];
    switch (kind) {
        case 0:
            lamp.position = aloft;
            return "a lamp moves";
        case 1:
            lamp.color = lamp.color * Rgb{between(0.2f, 2), between(0.2f, 2), 0.3f};
            return "a lamp is tinted";
        case 2:
            lights.push_back({.type = bake::LightType::spot,
                              .intensity = 300,
                              .position = aloft,
                              .direction{0.3f, -1, 0},
                              .outer_cone = 0.3f});
            return "a spot is added";
        case 3:
            lights.erase(lights.begin());
            return "a lamp is removed";
        case 4:
            level.material_of("floor " + number).base_color = {between(0.7f, 0.9f), 0.05f, between(0, 0.2f)};
            return "a floor is painted";
        case 5:
            level.named("crate").transform.translation = {x + between(0.3f, 1.9f), 0, between(0.2f, 2)};
            return "the crate moves";
        case 6:
            level.add("table " + std::to_string(random()), {{x + 0.5f, 0.9f, 0.5f}, {x + 2.5f, 1, 2.5f}}, 0.9f);
            return "a table is added";
        case 7:
            level.material_of("south " + number).emission = {2, between(0, 4), 1};
            return "a wall glows";
        case 8:
            for (Vec3& corner : level.scene.meshes[level.named("north " + number).mesh].positions)
                corner.y = std::min(corner.y, 1.0f);
            return "a wall is opened";
        default:
            level.settings.sky.color = Rgb{between(2, 8), 6, 9};
            return "the sky changes";
    }
}

void hold_edits_to_fresh_bakes(std::uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<std::uint32_t> kinds;
    for (std::uint32_t kind = 0; kind < kinds_of_edit; ++kind)
        kinds.insert(kinds.begin() + static_cast<std::ptrdiff_t>(random() % (kind + 1)), kind);
    RoomsInARow level(3);
    level.settings.scene_lights.mode = seed % 2 == 0 ? bake::LightMode::baked : bake::LightMode::indirect;
    LitScene last = level.rebake();
    float most_overlooked = 0;
    for (const std::uint32_t kind : kinds) {
        const std::string edit = edit_at_random(level, kind, random);
        const LitScene rebaked = level.rebake(), fresh = level.fresh(1 + kind);
        for (int room = 0; room < level.rooms; ++room) {
            const auto [probes, texels] = RoomsInARow::difference(rebaked, fresh, room);
            // The two have their bricks in other places, and each may be off by adaptive.error between its probes.
            const float texel_bound = allowed_difference(level.settings),
                        probe_bound = std::hypot(texel_bound, level.settings.adaptive->error);
            // No spacing resolves the edge of a spot, so there fresh bakes differ by more themselves.
            const bool is_within = texels < texel_bound && probes < probe_bound;
            const auto usual =
                is_within ? RoomsInARow::Difference{} : RoomsInARow::difference(level.fresh(0), fresh, room);
            INFO("seed " << seed << ": " << edit << ", in room " << room);
            CHECK(texels < std::hypot(texel_bound, usual.texels));
            CHECK(probes < std::hypot(probe_bound, usual.probes));
            most_overlooked = std::max(most_overlooked, RoomsInARow::difference(last, fresh, room).texels);
        }
        CHECK(rebaked.baked.report.rebake->fresh_because.empty());
        last = rebaked;
    }
    CHECK(most_overlooked > 2 * allowed_difference(level.settings));  // Keeping all would not have passed.
}

}  // namespace

TEST_CASE("after every kind of edit a rebake is as right as a fresh bake", "[.][seeds]") {
    hold_edits_to_fresh_bakes(GENERATE(2U, 3U));
}
