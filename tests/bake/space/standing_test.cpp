#include "space/standing.hpp"

#include "space/survey.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

TEST_CASE("in a room with a table and a pillar, each point is what it seems") {
    Scene scene;
    add_box(scene, {{-3, 0, -3}, {3, 3, 3}}, grey(0.5f), Facing::inward);
    add_box(scene, {{-2, 0.7f, -2}, {-1, 0.8f, -1}}, grey(0.5f));
    add_box(scene, {{1, -0.1f, 1}, {1.8f, 3.1f, 1.8f}}, grey(0.5f));
    const Geometry geometry(scene);

    CHECK(above_floor(geometry, {0, 2.5f, 0}, 1.6f).value().y() == Approx(1.6));
    CHECK(above_floor(geometry, {-1.5f, 2, -1.5f}, 1).value().y() == Approx(1.8));
    CHECK_FALSE(above_floor(geometry, {-1.5f, 0.3f, -1.5f}, 1.6f));
    CHECK_FALSE(has_floor(geometry, {4, 1, 0}));
    CHECK(elbow_room(geometry, {0.5f, 2, 1.4f}) == Approx(0.5));

    const Space space{geometry};
    CHECK(Survey(space, {0, 1.5f, 0}).is_free());
    CHECK(Survey(space, {1.4f, 1.5f, 1.4f}).buried());
    CHECK_FALSE(Survey(space, {0, 0.05f, 0}).is_free());
    CHECK(Survey(space, {3.5f, 1.5f, 0}).behind_scenery());
}
