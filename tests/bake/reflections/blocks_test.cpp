#include "core/cubemap_mix.hpp"
#include "core/file_format.hpp"
#include "core/rgb9e5.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "support/catch.hpp"
#include "support/two_rooms.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("a cubemap takes a byte a texel, and is as far from the exact one as the report says") {
    bake::Settings settings = two_rooms_settings();
    settings.reflection_probes->at(0).resolution = 32;
    const bake::Baked small = bake::bake(two_rooms(), settings);
    settings.reflection_format = LightmapFormat::rgb9e5;
    const bake::Baked exact = bake::bake(two_rooms(), settings);
    const runtime::ReflectionSet ours(*runtime::ProbeSet::load(small.file)),
        theirs(*runtime::ProbeSet::load(exact.file));

    std::size_t texels = 0;
    double squares = 0;
    const std::uint32_t levels = ours.probe(0).levels;
    for (std::uint32_t level = 0; level < levels; ++level) {
        const auto decoded = ours.texels(0, level), truth = theirs.texels(0, level);
        CHECK((ours.blocks(0, level).size_bytes() == truth.size() && theirs.blocks(0, level).empty()));
        texels += truth.size();
        for (std::size_t i = 0; i < truth.size(); ++i) {
            const auto squared = [](const Rgb& c) { return c.r * c.r + c.g * c.g + c.b * c.b; };
            squares += squared(decode_rgb9e5(decoded[i]) - decode_rgb9e5(truth[i])) / squared(decode_rgb9e5(truth[i])) /
                       truth.size() / levels;
        }
    }
    CHECK(exact.file.size() - small.file.size() == 3 * texels);
    // Decoding rounds to RGB9E5 once more, by up to 2^-9.
    CHECK_THAT(std::sqrt(squares), WithinAbs(small.report.reflection_encoding_error, 0x1p-9));
    CHECK(small.report.reflection_error > settings.error);
    CHECK(exact.report.reflection_encoding_error == 0);
}

TEST_CASE("a mix of cubemaps is the weighted sum of what each layer shows, whatever its size") {
    std::uint32_t state = 1;
    const auto noise = [&](std::uint32_t resolution, float scale) {
        ReflectionProbe probe{.resolution = resolution, .scale = scale};
        const auto next = [&] { return static_cast<float>((state = state * 1664525 + 1013904223) >> 8) * 0x1p-24f; };
        while (probe.texels.size() < probe.level_offset(probe.levels()))
            probe.texels.push_back(encode_rgb9e5({next(), next(), next()}));
        return probe;
    };
    const std::vector<CubemapLayer> layers{{0, 4, noise(128, 4)}, {1, 1, noise(64, 1)}, {2, 1, noise(64, 1)}};
    const std::vector<Rgb> weights{{1, 0.5f, 0}, {3, 2, 1}, {0, 1, 4}};
    ReflectionProbe mixed{.resolution = 128};
    const CubemapMix mix(layers, weights, mixed);
    for (const Run& run : all_runs(mixed.texels.size())) mix.mix(run);

    float worst = 0;
    for (int level = 0; level < mixed.levels(); ++level) {
        const CubeGrid grid = mixed.grid(level);
        for (std::size_t i = 0; i < grid.texels(); i += 3) {
            Rgb truth;
            for (const CubemapLayer& layer : layers)
                truth = truth + layer.cubemap.radiance(grid.direction(grid.texel(i)),
                                                       roughness_of_level(level, mixed.levels())) *
                                    weights[layer.source];
            const Rgb off = decode_rgb9e5(mixed.level_texels(level)[i]) * mixed.scale - truth;
            worst =
                std::max(worst, std::max({std::abs(off.r), std::abs(off.g), std::abs(off.b)}) / largest_channel(truth));
        }
    }
    CHECK(worst < 1.1f * 0x1p-9f);
}
