#include "lightmaps/texels.hpp"

#include "bake/lightmaps/lit_scene.hpp"
#include "schedule/thread_scheduler.hpp"
#include "support/catch.hpp"
#include "world/world.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("the floor is hidden deep under a slab that nearly lies on it, but not at its edge or under a table") {
    const float height = GENERATE(0.03f, 0.3f);
    bake::Scene scene;
    add_quads(scene, {floor_quad(2)}, grey(0.5f));
    add_box(scene, {{-1.5f, height, -1.5f}, {1.5f, 1, 1.5f}}, grey(0.5f), Facing::outward);
    bake::Settings settings = lightmap_settings(0.1f);
    settings.sky.color = {1, 1, 1};
    const bake::World world(scene, settings);
    bake::ThreadScheduler scheduler(1);
    const bake::Atlas atlas = make_atlas(world.space(), settings.lightmaps.value(), false, scheduler);

    // An eye sees 8 heights into the gap, or 0.24 m.
    int deep = 0, near_edge = 0;
    for (const bake::Texel& texel : find_texels(world.space(), atlas, scheduler).all) {
        if (atlas.charts[texel.chart].instance != 0) continue;
        const float depth = 1.5f - std::max(std::abs(texel.position.x), std::abs(texel.position.z));
        if (depth > 0.35f) REQUIRE((texel.is_hidden != 0) == (height < 0.05f));
        if (depth < 0.2f) REQUIRE(texel.is_hidden == 0);
        deep += depth > 0.35f ? 1 : 0, near_edge += depth > 0 && depth < 0.2f ? 1 : 0;
    }
    CHECK(deep > 100);
    CHECK(near_edge > 100);
}
