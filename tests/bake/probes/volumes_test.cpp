#include "core/random_volume.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

runtime::ProbeSet baked_with(const bake::Scene& scene, bake::Settings settings) {
    settings.reflection_probes = bake::no_reflection_probes;
    settings.encoding = bake::Encoding::float32;
    settings.samples = 64;
    return *runtime::ProbeSet::load(bake::bake(scene, settings).file);
}

}  // namespace

TEST_CASE("a small source beside a probe does not flood its cells") {
    std::mt19937 random(GENERATE(1, 2, 3));
    const Vec3 source = point_in(random, cube(0.04f));
    bake::Scene scene;
    bake::Settings settings{.volumes = {{"", cube(2)}}};
    // Both have an intensity of 1: a cube shows a quarter of its surface, on average.
    constexpr float side = 0.01f, radiance = 1 / (1.5f * side * side);
    if (GENERATE(false, true)) {
        settings.lights = {{.mode = bake::LightMode::baked, .position = source}};
    } else {
        add_box(scene, cube(side / 2), grey(0, Rgb{1, 1, 1} * radiance), Facing::outward, {.translation = source});
    }
    const runtime::ProbeSet probes = baked_with(scene, settings);
    for (int i = 0; i < 100; ++i) {
        const Vec3 way = point_in(random, cube(1)), offset = way * (uniform(random, 0.5f, 1) / length(way));
        // The probe holds 1 / 0.4^2 and weighs up to half, where the truth is 4. On its lattice point it would hold
        // 200.
        REQUIRE(probes.sample(source + offset).c[0].r < 3 * sh_y0 / dot(offset, offset));
    }
}

TEST_CASE("volumes do not blend through walls, inside them or outside") {
    bake::Scene scene;
    add_box(scene, cube(2), grey(0.5f), Facing::inward);
    add_box(scene, cube(2.1f), grey(0));
    const auto radiance = [](const runtime::ProbeSet& probes, const Vec3& point) {
        return sh_y0 * probes.sample(point).c[0].r;
    };

    const runtime::ProbeSet nested =
        baked_with(scene, {.volumes = {{"room", cube(2)}, {"world", cube(20), 13}}, .sky{.color{1, 1, 1}}});
    CHECK(radiance(nested, {1.9f, 0.3f, -1.8f}) == 0);
    CHECK(radiance(nested, {2.3f, 0.3f, 0}) > 0.5f);

    // Each point is nearer to the volume that a wall hides from it.
    const runtime::ProbeSet apart = baked_with(scene, {.volumes = {{"room", {{-2, -1, -1}, {0, 1, 1}}},
                                                                   {"yard", {{2.4f, -1, -1}, {4, 1, 1}}},
                                                                   {"lane", {{-6, -1, -1}, {-5, 1, 1}}}},
                                                       .sky{.color{1, 1, 1}}});
    CHECK(radiance(apart, {1.8f, 0, 0}) == 0);
    CHECK(radiance(apart, {-2.4f, 0, 0}) > 0.5f);
}

TEST_CASE("light is continuous between volumes that touch") {
    const runtime::ProbeSet probes =
        baked_with({}, {.volumes = {{"fine", {{-4, 0, -2}, {0, 2, 2}}}, {"coarse", {{0, 0, -2.5f}, {4, 2, 3.5f}}, 2}},
                        .lights = {{.mode = bake::LightMode::baked, .position{0, 3, 0.5f}}}});
    float worst = 0;
    for (int cm = -200; cm < 200; ++cm)
        worst = std::max(
            worst, probe_error(probes.sample({0.01f * (cm + 1), 1.5f, 0.5f}), probes.sample({0.01f * cm, 1.5f, 0.5f})));
    CHECK(worst < 0.03f);
}
