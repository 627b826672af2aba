#include "core/file_format.hpp"
#include "core/random_bricks.hpp"
#include "core/volume_chunks.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

const Grid coarse_grid{{{-3, 0, -2}, {3, 2, 2}}, {7, 3, 5}};

RadianceSh sloping_light(const Vec3& p) {
    return {{Rgb{10 + p.x, 10 + p.y, 10 - p.z}, Rgb{p.z, p.x, p.y}}};
}

}  // namespace

TEST_CASE("bricks of any spacing give back light that is linear in space") {
    std::mt19937 random(GENERATE(1, 2, 3));
    Volume volume = uniform_volume(coarse_grid, 1);
    for (std::size_t i = 0; i < coarse_grid.size(); ++i)
        volume.light.floats[i] = sloping_light(coarse_grid.position(i));
    volume = with_random_bricks(random, volume, {.top_level = GENERATE(1, 2, 3), .light = sloping_light});
    float worst = 0;
    for (int i = 0; i < 2000; ++i) {
        const Vec3 point = point_in(random, coarse_grid.bounds);
        worst = std::max(worst, probe_error(sample_volume(volume, point), sloping_light(point)));
    }
    CHECK(worst < 1e-5f);
}

TEST_CASE("the finest brick at a point answers, and light is continuous where spacings meet") {
    std::mt19937 random(1);
    const auto two = [](const Vec3&) { return uniform_volume({}, 2).light[0]; };
    const Volume flat = with_random_bricks(random, uniform_volume(coarse_grid, 1), {.light = two});
    for (const auto& region : flat.bricks->regions) {
        const Box box = flat.bricks->lattice().grid(region->bricks.back().key).bounds;
        const Vec3 middle = (box.min + box.max) * 0.5f;
        if (flat.bricks->lattice().brick_at(middle, region->bricks.back().key.level) != region->bricks.back().key)
            continue;
        std::vector<std::int32_t> levels;
        for_each_brick_cell(*flat.bricks, middle, [&](const BrickCell& cell) { levels.push_back(cell.level); });
        CHECK(levels.at(0) == region->bricks.back().key.level);
    }

    // Unrelated probes, which differ by up to 7 times the least. The steepest fade is 3/8 of a cell of 1/8 m, so a step
    // of 0.1 mm changes a weight by 0.002. A seam would change it by 1.
    const Volume rough = with_random_bricks(random, random_volume(random, coarse_grid, false, false));
    float worst = 0;
    for (int walk = 0; walk < 12; ++walk) {
        Vec3 point = point_in(random, coarse_grid.bounds);
        const Vec3 way = point_in(random, coarse_grid.bounds) - point, step = way * (1e-4f / length(way));
        RadianceSh last = sample_volume(rough, point);
        for (int i = 0; i < 10'000; ++i) {
            point = point + step;
            const RadianceSh now = sample_volume(rough, point);
            worst = std::max(worst, probe_error(now, std::exchange(last, now)));
        }
    }
    CHECK(worst > 0);
    CHECK(worst < 0.03f);
}

TEST_CASE("bricks and borders read back as they were written") {
    std::mt19937 random(1);
    const Volume volume = with_random_border(
        random,
        with_random_bricks(random, random_volume(random, coarse_grid, GENERATE(false, true), true), {.guarded = true}));
    const auto bytes = write_probe_file(level_of({volume}));
    const auto read = read_probe_file(bytes);
    REQUIRE(read);
    CHECK(read->volumes[0]->border->distances == volume.border->distances);
    for (int i = 0; i < 1000; ++i) {
        const Vec3 point = point_in(random, coarse_grid.bounds, 1);
        REQUIRE(sample_volume(*read->volumes[0], point) == sample_volume(volume, point));
    }
    CHECK((write_probe_file(*read) == bytes));
}

TEST_CASE("a file that lacks a region, or whose bricks are out of place, is refused") {
    std::mt19937 random(1);
    const Volume volume = with_random_bricks(random, random_volume(random, coarse_grid, true, false));
    const auto refusal_with =
        [&](const std::function<void(BrickLattice&, std::vector<BrickKey>&, BrickRegion&)>& damage) {
            RegionTable table = *volume.bricks->table;
            auto regions = volume.bricks->regions;
            const auto first = std::make_shared<BrickRegion>(*regions[0]);
            damage(table.lattice, table.keys, *first);
            regions[0] = first;
            Volume damaged = volume;
            damaged.bricks = std::make_shared<Bricks>(std::make_shared<RegionTable>(table), regions);
            const auto read = read_probe_file(write_probe_file(level_of({damaged})));
            return read ? "accepted" : read.error().message;
        };
    CHECK(refusal_with([](auto&, auto&, auto&) {}) == "accepted");
    CHECK_THAT(refusal_with([](auto& lattice, auto&, auto&) { lattice.spacing = NAN; }),
               ContainsSubstring("directory"));
    CHECK_THAT(refusal_with([](auto& lattice, auto&, auto&) { lattice.bounds.max.x = 1e7f; }),
               ContainsSubstring("directory"));
    CHECK_THAT(refusal_with([](auto&, auto& keys, auto&) { keys[1] = keys[0]; }), ContainsSubstring("directory"));
    CHECK_THAT(refusal_with([](auto&, auto&, auto& region) { region.bricks[0].key.at[0] += 9; }),
               ContainsSubstring("region"));

    ChunkWriter writer;
    writer.add({'V', 'O', 'L', 'M'}, true, [&](ByteWriter& out) { write_volume(volume, out); });
    writer.add({'B', 'R', 'I', 'K'}, false, [&](ByteWriter& out) { write_brick_directory(*volume.bricks, out); });
    CHECK_THAT(read_probe_file(writer.finish()).error().message, ContainsSubstring("is missing"));
}
