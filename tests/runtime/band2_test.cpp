#include "core/file_format.hpp"
#include "core/random_bricks.hpp"
#include "libprobe/runtime/probe_stream.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("every way to query band 2 gives that of the definition, from a file and from a stream") {
    std::mt19937 random(1);
    const Grid grid{{{-3, 0, -2}, {3, 2, 2}}, {7, 3, 5}};
    const bool packed = GENERATE(false, true), guarded = GENERATE(false, true);
    Volume volume = random_volume(random, grid, packed, guarded);
    VolumeLight& light = volume.light;
    light.has_band2 = true;
    for (std::size_t i = 0; i < light.size(); ++i) {
        const auto word = static_cast<std::uint32_t>(random());
        packed ? light.band2_words.push_back(word)
               : light.band2_floats.push_back(unpack_band2(word, light.floats[i].c[0].g));
    }
    volume = with_random_bricks(random, volume, {.guarded = guarded});
    const std::vector<std::byte> file = write_probe_file(level_of({volume}));
    const auto read = [&](std::uint64_t offset, std::span<std::byte> bytes) {
        return std::ranges::copy(std::span(file).subspan(offset, bytes.size()), bytes.begin()), true;
    };
    auto stream = runtime::ProbeStream::open(read, file.size());
    REQUIRE((stream && stream->update({.radius = 100})));
    const runtime::ProbeSet set = GENERATE(false, true) ? stream->probes() : *runtime::ProbeSet::load(file);

    std::vector<Vec3> points(500);
    for (Vec3& point : points) point = point_in(random, grid.bounds, 0.3f);
    std::vector<RadianceSh9> batch(points.size());
    set.sample9(points, batch);
    float worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const RadianceSh9 expected = to_sh9(sample_volume(volume, points[i]));
        for (const RadianceSh9& found : {batch[i], set.sample9(points[i])}) {
            worst = std::max(worst, found.has_band2 ? probe_error(found.linear, expected.linear) : 1);
            for (std::size_t k = 0; k < found.band2.size(); ++k)
                worst = std::max(worst,
                                 std::abs(found.band2[k].g - expected.band2[k].g) / channel_mean(expected.linear.c[0]));
        }
    }
    CHECK(worst < 5e-3f);
    CHECK(set.irradiance(points[0], {0, 1, 0}) == irradiance(set.sample9(points[0]), {0, 1, 0}));
}

TEST_CASE("without band 2, a sample of nine is shaded with ZH3") {
    std::mt19937 random(1);
    const runtime::ProbeSet set(
        std::make_shared<BakedLevel>(level_of({random_volume(random, {{{}, {1, 1, 1}}, {2, 2, 2}}, true, false)})));
    const RadianceSh9 light = set.sample9({0.5f, 0.5f, 0.5f});
    CHECK_FALSE((light.has_band2 || set.has_band2()));
    CHECK(irradiance(light, {0, 0, 1}) == irradiance(set.sample({0.5f, 0.5f, 0.5f}), {0, 0, 1}));
}
