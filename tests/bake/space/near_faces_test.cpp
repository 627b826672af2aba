#include "space/near_faces.hpp"

#include "cache/cell_map.hpp"
#include "math/sampler.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "world/world.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

TEST_CASE("near faces spare most clear rays, and never one that is blocked") {
    Scene scene;
    add_box(scene, {{0.2f, -3, -0.3f}, {0.21f, 0.4f, 3}}, grey(0.5f), Facing::outward,
            {{0.8f, 0, -0.6f}, {0, 1, 0}, {0.6f, 0, 0.8f}});
    const World world(scene, {});
    const NearFaces near(world.geometry(), to_eigen(cube(1)), 1e-4f);
    int blocked = 0, clear = 0, spared = 0;
    for (std::uint32_t i = 0; i < 2048; ++i) {
        Sampler sampler(5, i);
        const auto point = [&] {
            return Vector3{2 * sampler.next_1d() - 1, 2 * sampler.next_1d() - 1, 2 * sampler.next_1d() - 1};
        };
        const Vector3 from = point(), to = point();
        const bool is_blocked = !sees_anchor(world.geometry(), from, to_vec3(to));
        if (is_blocked) REQUIRE(near.may_block(from, to));
        ++(is_blocked ? blocked : clear);
        spared += near.may_block(from, to) ? 0 : 1;
    }
    CHECK(blocked > 200);
    CHECK(spared > clear / 3);
    CHECK(NearFaces(world.geometry(), to_eigen(Box{{-1, 0.5f, -1}, {1, 1, 1}}), 1e-4f).is_empty());
}
