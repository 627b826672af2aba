#include "verify/verify.hpp"

#include "bake/guard/painted_volume.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

RadianceSh uniform_light(float radiance) {
    return {{Rgb{1, 1, 1} * (radiance / sh_y0)}};
}

}  // namespace

TEST_CASE("references lie in free space, and judge a bake with and without the guard") {
    // A glowing room with a glowing pillar, so that the radiance is 1 wherever a character could be.
    const Vec3 pillar{0.5f, 1.5f, 0.5f};
    Scene scene;
    add_box(scene, cube(2), grey(0, {1, 1, 1}), Facing::inward);
    add_box(scene, {pillar * -1, pillar}, grey(0, {1, 1, 1}));
    const World world(scene, {});
    const Tracer& tracer = world.tracer();
    ThreadScheduler scheduler(1);
    const Grid grid{cube(2), {5, 5, 5}};
    const auto references = trace_references(world, {&grid, 1}, {.count = 40}, scheduler);

    REQUIRE(references.size() == 40);
    for (const ReferenceProbe& reference : references) {
        CHECK(outside_by(reference.position, pillar) > 0.1f);
        CHECK(outside_by(reference.position, cube(2).max) < -0.1f);
    }
    // The references are traced to 2%.
    CHECK(verify(references, [](const Vec3&) { return uniform_light(1); }).p95 < 0.04f);
    CHECK_THAT(verify(references, [](const Vec3&) { return uniform_light(1.5f); }).median, WithinAbs(0.5, 0.04));

    // The guard takes the black probes in the pillar out of the blend, and the comparison must put them back.
    const Volume guarded = painted(lay_out(scene, grid), [](const Vec3&) { return uniform_light(1).c[0]; });
    const Snapshot plain = without_guard(tracer, level_of({guarded}), references, {.max_samples = 64}, 0, scheduler);
    CHECK(verify(references, [&](const Vec3& p) { return sample_volume(guarded, p); }).p95 < 0.04f);
    CHECK(plain->volumes[0]->light[grid.size() / 2] == RadianceSh{});
    CHECK(plain->volumes[0]->layout.leak == nullptr);

    const Grid buried{cube(0.3f), {2, 2, 2}};
    CHECK(trace_references(world, {&buried, 1}, {.count = 1}, scheduler).empty());
}

TEST_CASE("verification ranks the errors, and sets black and noisy places apart") {
    std::vector<ReferenceProbe> references(100);
    for (int i = 0; i < 100; ++i) references[i] = {{static_cast<float>(i) / 100, 0, 0}, uniform_light(1), 0.01f};
    references.push_back({{2, 0, 0}, {}});
    references.push_back({{5, 0, 0}, uniform_light(1), 0.5f});

    const Verification result = verify(references, [](const Vec3& p) { return uniform_light(1 + p.x); });
    CHECK(result.points == 100);
    CHECK(result.median == Approx(0.5));
    CHECK(result.p95 == Approx(0.95));
    REQUIRE(result.worst.size() == 5);
    CHECK(result.worst[0].position.x == 0.99f);
    CHECK(result.worst[0].reference == Approx(pi));
    CHECK(result.noisy_points == 1);
    CHECK(result.black_points == 1);
    CHECK(result.black_p95_lux == Approx(3 * pi));
    CHECK(verify({}, [](const Vec3&) { return RadianceSh{}; }).points == 0);
}

TEST_CASE("standing references keep to the floors of a hall, however much air is above") {
    Scene scene;
    const Box hall{{-5, 0, -5}, {5, 40, 5}};
    add_box(scene, hall, grey(0, {1, 1, 1}), Facing::inward);
    const World world(scene, {});
    ThreadScheduler scheduler(1);
    const auto references = trace_standing_references(world, {&hall, 1}, 1, {.count = 40}, scheduler);
    REQUIRE(references.size() == 40);
    for (const ReferenceProbe& reference : references) CHECK_THAT(reference.position.y, WithinAbs(1.05, 0.751));
}
