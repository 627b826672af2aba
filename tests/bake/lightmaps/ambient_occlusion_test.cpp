#include "bake/edit/rooms_in_a_row.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("ambient occlusion follows its closed form beside a wall, and moves with the wall in a rebake") {
    // A white furnace has the same light wherever the wall stands, so only the occlusion shows. Cosine-distributed
    // directions are uniform on a disc, and those that meet the wall within the distance are a segment of it.
    RoomsInARow level(0);
    level.scene = {};
    level.add("floor", {{-1, -0.1f, -2}, {3, 0, 2}}, 1);
    level.add("wall", {{-0.2f, 0, -2}, {0, 1, 2}}, 1);
    level.settings = lightmap_settings(0.1f);
    level.settings.sky = {{1, 1, 1}}, level.settings.max_albedo = 1;
    level.settings.ambient_occlusion = {.distance = 0.8f, .strength = 0.5f};
    for (const float wall : {0.0f, 1.5f}) {
        level.named("wall").transform.translation.x = wall;
        const LitScene lit = level.rebake();
        for (const float away : {0.2f, 0.5f, 1.0f}) {
            const float t = std::min(1.0f, away / 0.8f), blocked = (std::acos(t) - t * std::sqrt(1 - t * t)) / pi;
            CAPTURE(wall, away);
            CHECK_THAT(lit.lux({wall + away, 0, 0})[1] / pi, WithinAbs(1 - 0.5f * blocked, 2 * level.settings.error));
        }
        CHECK_THAT(lit.lux({wall == 0 ? 1.7f : 0.2f, 0, 0})[1] / pi, WithinAbs(1, 2 * level.settings.error));
    }
}
