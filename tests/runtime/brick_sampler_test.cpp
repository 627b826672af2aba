#include "core/random_bricks.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("every way to query bricks gives the light of the definition") {
    std::mt19937 random(1);
    const Grid grid{{{-3, 0, -2}, {3, 2, 2}}, {7, 3, 5}};
    const bool packed = GENERATE(false, true), guarded = GENERATE(false, true);
    const Volume volume = with_random_bricks(random, random_volume(random, grid, packed, guarded),
                                             {.top_level = GENERATE(2, 5), .guarded = guarded});
    const runtime::ProbeSet set(std::make_shared<BakedLevel>(level_of({volume})));
    std::vector<Vec3> points{{NAN, 0, INFINITY}, grid.bounds.min, grid.bounds.max};
    while (points.size() < 1500) points.push_back(point_in(random, grid.bounds, 0.3f));
    std::vector<RadianceSh> batch(points.size());
    set.sample(points, batch);

    float worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const RadianceSh expected = sample_volume(volume, points[i]);
        std::array<runtime::Influence, 24> influences;
        const std::size_t count = set.influences(points[i], influences);
        RadianceSh summed;
        for (const auto& [index, probe, weight] : std::span(influences).first(count))
            add_scaled(summed, set.probe(index, probe).sh, weight);
        // A full list has given up its lightest probes.
        if (count < influences.size()) worst = std::max(worst, probe_error(summed, expected));
        worst = std::max({worst, probe_error(batch[i], expected), probe_error(set.sample(points[i]), expected)});
    }
    CHECK(worst < 2e-3f);
}

TEST_CASE("a set lists its bricks, and their probes follow the grid's") {
    std::mt19937 random(1);
    const Grid grid{{{-3, 0, -2}, {3, 2, 2}}, {7, 3, 5}};
    const runtime::ProbeSet set(
        std::make_shared<BakedLevel>(level_of({with_random_bricks(random, random_volume(random, grid, true, false))})));
    const runtime::VolumeInfo info = set.volume(0);
    CHECK(info.first_brick_probe == grid.size());
    REQUIRE(info.probe_count == grid.size() + 125 * info.brick_count);
    for (std::size_t i = 0; i < info.brick_count; ++i) {
        const auto [brick, first] = set.brick(0, i);
        const runtime::ProbeInfo probe = set.probe(0, first + 37);
        CHECK(length(probe.position - brick.position(37)) < 1e-5f);
        CHECK(probe.brick_spacing == Approx(brick.spacing(0)));
    }
    CHECK(set.brick(0, info.brick_count).first_probe == 0);
}

TEST_CASE("of many volumes, the finest that holds a point answers, and else the nearest") {
    std::vector<Volume> volumes;
    for (int i = 0; i < 200; ++i) {
        const Vec3 corner{static_cast<float>(10 * (i % 20)), 0, static_cast<float>(10 * (i / 20 % 10))};
        volumes.push_back(uniform_volume({{corner, corner + Vec3{4, 4, 4}}, {2, 2, 2}}, static_cast<float>(1 + i)));
    }
    const runtime::ProbeSet set(std::make_shared<BakedLevel>(level_of(volumes)));
    std::mt19937 random(1);
    for (const Volume& volume : volumes)
        CHECK(probe_error(set.sample(point_in(random, volume.layout.grid.bounds, 2.9f)), volume.light[0]) < 1e-5f);
}
