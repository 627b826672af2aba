#include "core/file_format.hpp"

#include <functional>

#include "core/bricks.hpp"
#include "core/file_chunks.hpp"
#include "core/random_volume.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume_blend.hpp"
#include "core/volume_chunks.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;
using Code = LoadError::Code;

namespace {

const Grid small_grid{{{0, 0, 0}, {2, 1, 1}}, {3, 2, 2}};
const std::filesystem::path frozen_file = LIBPROBE_TEST_DATA "/version1.probes";
const std::filesystem::path frozen_bricks = LIBPROBE_TEST_DATA "/version1-bricks.probes";

BakedLevel small_level() {
    std::mt19937 random(1);
    return level_of({random_volume(random, small_grid, true, true), random_volume(random, small_grid, false, false)});
}

std::vector<std::byte> file_with(const std::function<void(ChunkWriter&)>& add_chunks) {
    ChunkWriter writer;
    writer.add({'V', 'O', 'L', 'M'}, true, [](ByteWriter& out) { write_volume(uniform_volume(small_grid, 1), out); });
    add_chunks(writer);
    return writer.finish();
}

}  // namespace

TEST_CASE("a file reads back as it was written") {
    const BakedLevel level = small_level();
    const auto bytes = write_probe_file(level);
    const auto read = read_probe_file(bytes);
    REQUIRE(read);
    REQUIRE(read->volumes.size() == 2);
    for (std::size_t v = 0; v < 2; ++v) {
        const Volume &before = *level.volumes[v], &after = *read->volumes[v];
        CHECK(after.name == "hall");
        CHECK(after.layout.grid == small_grid);
        REQUIRE(after.layout.probe_count() == before.layout.probe_count());
        for (std::size_t i = 0; i < before.layout.probe_count(); ++i) {
            CHECK(after.light[i] == before.light[i]);
            CHECK(after.layout.position(i) == before.layout.position(i));
            CHECK(after.layout.valid(i) == before.layout.valid(i));
        }
    }
    CHECK(write_probe_file(*read) == bytes);
}

TEST_CASE("every truncation is refused as one") {
    const auto bytes = write_probe_file(GENERATE(small_level(), *read_probe_file(frozen_bricks)));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        const std::vector<std::byte> start(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
        const auto read = read_probe_file(start);
        REQUIRE((!read && read.error().code == Code::truncated));
    }
}

TEST_CASE("every flipped bit is refused, also in the parts left out, and so is a tail") {
    auto bytes = write_probe_file(small_level());
    std::size_t accepted = 0;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        bytes[bit / 8] ^= std::byte(1 << bit % 8);
        accepted += static_cast<bool>(read_probe_file(bytes, {.reflections = false, .leak_data = false}));
        bytes[bit / 8] ^= std::byte(1 << bit % 8);
    }
    CHECK(accepted == 0);
    bytes.push_back({});
    CHECK(read_probe_file(bytes).error().code == Code::corrupt);
}

TEST_CASE("a refusal names its cause") {
    auto bytes = write_probe_file(small_level());
    bytes[8] = std::byte{3};
    const auto newer = read_probe_file(bytes), missing = read_probe_file("no-such.probes");
    const auto other = read_probe_file(LIBPROBE_TEST_DATA "/../CMakeLists.txt");
    REQUIRE(!(newer || missing || other));
    CHECK(newer.error().code == Code::newer_version);
    CHECK_THAT(newer.error().message, ContainsSubstring("version 3"));
    CHECK(missing.error().code == Code::io);
    CHECK_THAT(missing.error().message, ContainsSubstring("no-such.probes"));
    CHECK(other.error().code == Code::not_a_probe_file);
}

TEST_CASE("an unknown chunk is skipped unless it is required") {
    const bool required = GENERATE(false, true);
    const auto read = read_probe_file(file_with([&](ChunkWriter& writer) {
        writer.add({'N', 'E', 'X', 'T'}, required, [](ByteWriter& out) { out.write(std::uint8_t{7}); });
    }));
    REQUIRE(static_cast<bool>(read) == !required);
    if (required) {
        CHECK(read.error().code == Code::newer_version);
        CHECK_THAT(read.error().message, ContainsSubstring("NEXT"));
    } else {
        CHECK(read->volumes.size() == 1);
    }
}

TEST_CASE("contents that a query could not use are refused, though their checksums hold") {
    using Damage = std::function<void(Volume&, LeakData&)>;
    const std::vector<Damage> damages{
        [](Volume& v, LeakData&) { v.layout.grid.counts[1] = 0; },
        [](Volume& v, LeakData&) {
            v.layout.grid.counts = {1 << 24, 1 << 24, 1 << 16};
        },
        [](Volume& v, LeakData&) { v.layout.grid.bounds.min.x = 5; },
        [](Volume& v, LeakData&) { v.layout.grid.bounds.max.y = NAN; },
        [](Volume& v, LeakData&) { v.light.floats[3].c[1].g = INFINITY; },
        [](Volume& v, LeakData&) { v.light.floats[3].c[1].g = 3e38f; },
        [](Volume& v, LeakData&) { v.light.floats.pop_back(); },
        [](Volume&, LeakData& l) { l.sharpness = NAN; },
        [](Volume&, LeakData& l) { l.windows[0] = 0xffffffff; },
        [](Volume&, LeakData& l) { l.slots[5] |= LeakData::reach_bits; },
        [](Volume&, LeakData& l) { l.moved.push_back({12}); },
        [](Volume&, LeakData& l) { l.extras.assign(l.extras.size(), l.extras[0]); },
        [](Volume&, LeakData& l) { std::swap(l.extras.front(), l.extras.back()); },
    };
    for (const Damage& damage : damages) {
        std::mt19937 random(1);
        Volume volume = random_volume(random, small_grid, false, true);
        const auto leak = std::make_shared<LeakData>(*volume.layout.leak);
        REQUIRE(leak->extras.size() > LeakData::max_extras_per_probe);
        volume.layout.leak = leak;
        damage(volume, *leak);
        const auto read = read_probe_file(write_probe_file(level_of({volume})));
        CAPTURE(&damage - damages.data());
        CHECK((!read && read.error().code == Code::corrupt));
    }
}

// Three sealed rooms along x, whose black walls emit red 1, green 2 and blue 4. The green one is narrower than the
// spacing, and the blue one has a pillar. This file is never baked again: every later version must read it so.
TEST_CASE("a file of version 1 keeps its meaning") {
    const auto level = read_probe_file(frozen_file);
    REQUIRE(level);
    REQUIRE(level->volumes.size() == 2);
    const Volume& rooms = *level->volumes[0];
    CHECK(rooms.name == "rooms");
    CHECK(rooms.layout.grid == Grid{{{-2, 0, -1}, {3, 2, 1}}, {6, 3, 3}});
    CHECK(rooms.layout.moved(0));
    CHECK_FALSE(rooms.layout.valid(lattice_index(rooms.layout.grid, {4, 1, 1})));

    const auto all_round = [](const Rgb& radiance) { return RadianceSh{{radiance * (1 / sh_y0)}}; };
    CHECK(probe_error(sample_volume(rooms, {0.05f, 1, 0}), all_round({1, 0, 0})) < 0.02f);
    CHECK(probe_error(sample_volume(rooms, {0.6f, 1, 0.3f}), all_round({0, 2, 0})) < 0.02f);
    CHECK(probe_error(sample_volume(*level->volumes[1], {-1.2f, 0.5f, -1.3f}), all_round({1, 0, 0})) < 0.02f);
    const RadianceSh beside_pillar{{Rgb{4.05787e-07f, -0.00023387f, 12.0337f},
                                    Rgb{-4.82117e-07f, 0.000831052f, -0.478965f}, Rgb{0, -0.000987376f, 1.702f},
                                    Rgb{0, 0, -2.02215f}}};
    CHECK(probe_error(sample_volume(rooms, {1.1f, 0.7f, 0.9f}), beside_pillar) < 1e-4f);

    REQUIRE(level->reflection_probes.size() == 1);
    const ReflectionProbe& reflection = *level->reflection_probes[0];
    CHECK(reflection.position == Vec3{-1, 1, 0});
    CHECK_THAT(reflection.radiance({0, 0, 1}, 0.5f).r, WithinRel(1.0f, 0.02f));
    CHECK(reflection.visibility({2, 1, 0}) == 0);

    const auto lean = read_probe_file(frozen_file, {.reflections = false, .leak_data = false});
    REQUIRE(lean);
    CHECK(lean->reflection_probes.empty());
    CHECK(lean->volumes[0]->layout.probe_count() == rooms.layout.grid.size());
}

// A baked lamp of 50 cd at (0.3, 2, -0.4) over a black floor, in an adaptive volume with probes 8 m apart. A second
// volume fits a sealed black room from (10, 0.1, 10) to (12, 2, 12). This file is never baked again either.
TEST_CASE("a file of version 1 with bricks and borders keeps its meaning") {
    const auto level = read_probe_file(frozen_bricks);
    REQUIRE(level);
    const Volume& yard = *level->volumes.at(0);
    REQUIRE(yard.bricks);
    CHECK(yard.bricks->regions.size() > 1);
    for (const Vec3& point : {Vec3{3, 1, 0.5f}, Vec3{-3, 0.5f, -2}}) {
        const Vec3 to_lamp = Vec3{0.3f, 2, -0.4f} - point;
        CHECK_THAT(sample_volume(yard, point).c[0].r, WithinRel(sh_y0 * 50 / dot(to_lamp, to_lamp), 0.2f));
    }
    const auto share_of_room = [&](const Vec3& point) {
        const VolumeShares shares = volume_shares(*level, point);
        return shares.items[0].volume == 1 ? shares.items[0].share : 0;
    };
    CHECK(share_of_room({10.05f, 1, 11}) == 1);
    CHECK(share_of_room({9.8f, 1, 11}) == 0);
}
