#include <oneapi/tbb/global_control.h>

#include "geometry/geometry.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

TEST_CASE("a host that uses TBB keeps all its threads while a level is loaded") {
    using namespace libprobe;
    constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
    const tbb::global_control host(parallelism, 4);  // The least of all such limits holds.
    bake::Scene scene;
    test::add_box(scene, test::cube(1), test::grey(0.5f));
    const bake::Geometry geometry(scene);
    CHECK(geometry.occluded({bake::Vector3::Zero(), bake::Vector3::UnitY()}, bake::Surfaces::all));
    CHECK(tbb::global_control::active_value(parallelism) == 4);
}
