#include "libprobe/runtime/light_mix.hpp"

#include <atomic>
#include <thread>

#include "core/cubemap_mix.hpp"
#include "core/file_format.hpp"
#include "core/random_groups.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/probe_stream.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

struct GroupedStreet {
    std::mt19937 random{1};
    BakedLevel level = grouped_street(random);
    std::vector<std::byte> file = write_probe_file(level);
    runtime::ProbeSet baked = *runtime::ProbeSet::load(file);
    runtime::LightMix mix{baked};

    /// By the layers as they were before the file, one probe at a time.
    [[nodiscard]] bool holds_mix(const runtime::ProbeSet& probes) const {
        const std::array weights{mix.weight(0), mix.weight(1), Rgb{1, 1, 1}};
        const auto agree = [&](const VolumeLight& mixed, std::size_t i, const VolumeLight& source,
                               std::uint32_t number) {
            RadianceSh sum;
            for (const Layer& layer : *source.layers) {
                layer.for_each({number, 1}, [&](std::uint32_t /*item*/, const std::uint32_t* words) {
                    std::array<std::uint32_t, 12> all{};
                    std::copy_n(words, layer.stride, all.begin());
                    add_scaled(
                        sum,
                        layer.stride == 1 ? unpack_probe(*words, *source.codebooks) : std::bit_cast<RadianceSh>(all),
                        weights[layer.source] * layer.scale);
                });
            }
            return mixed[i] == sum || probe_error(mixed[i], sum) < 1e-5f;
        };
        const Volume &mixed = *probes.snapshot()->volumes[0], &source = *level.volumes[0];
        bool holds = true;
        for (std::uint32_t i = 0; i < source.light.size(); ++i) holds &= agree(mixed.light, i, source.light, i);
        for (std::size_t slot = 0; slot < source.bricks->regions.size(); ++slot) {
            const auto &own = mixed.bricks->regions[slot], &original = source.bricks->regions[slot];
            const std::vector<std::uint32_t> numbers = stored_numbers(*original);
            for (std::size_t i = 0; own && i < numbers.size(); ++i)
                holds &= agree(own->light, i, original->light, numbers[i]) &&
                         (*own->light.occlusion)[i] == (*original->light.occlusion)[i];
        }
        return holds;
    }
};

Rgb first_texel(const runtime::ProbeSet& probes, std::size_t probe) {
    return probes.snapshot()->reflection_probes[probe]->radiance({0, 1, 0}, 0);
}

}  // namespace

TEST_CASE_METHOD(GroupedStreet, "a mix starts from the default, and takes only weights that light can have") {
    CHECK((mix.size() == 2 && mix.name(1) == "east" && mix.find("east") == 1 && !mix.find("East")));
    CHECK(mix.weight(1) == Rgb{0.5f, 0.5f, 0.5f});
    mix.set(0, {-1, NAN, INFINITY});
    mix.set(2, 0);
    CHECK((mix.weight(0) == Rgb{0, 0, 1e15f} && mix.weight(2) == Rgb{} && mix.name(2).empty() && !mix.set_hour(12)));

    const runtime::ProbeSet plain = *runtime::ProbeSet::load(file, {.light_groups = false});
    CHECK(runtime::LightMix(plain).size() == 0);
    CHECK(runtime::mixed(plain, mix).snapshot() == plain.snapshot());
    CHECK(plain.sample({3, 1, 1}) == baked.sample({3, 1, 1}));
}

TEST_CASE_METHOD(GroupedStreet, "each of a row of mixes is right, and leaves the sets that are kept as they were") {
    runtime::LightMixer mixer(baked);
    std::vector<std::pair<runtime::ProbeSet, runtime::LightMix>> kept;
    for (int step = 0; step < 8; ++step) {
        mix.set(step % 3 % 2, {uniform(random, 0, 2), static_cast<float>(step % 2), 1});
        REQUIRE(mixer.update(mix));
        CHECK(holds_mix(mixer.probes()));
        const Rgb wanted = mix.weight(0) * Rgb{1, 2, 4} + mix.weight(1) * Rgb{8, 0, 0};
        CHECK_THAT(first_texel(mixer.probes(), 0).r, WithinAbs(wanted.r, 0.002 * (wanted.r + wanted.b)));
        if (step % 4 == 1) kept.emplace_back(mixer.probes(), mix);
    }
    mix.set(0, 0), mix.set(1, 0);
    mixer.update(mix);
    CHECK((mixer.probes().sample({21, 1, 1}) == RadianceSh{} && first_texel(mixer.probes(), 1) == Rgb{}));
    for (const auto& [probes, its_mix] : kept) {
        mix = its_mix;
        CHECK(holds_mix(probes));
    }
    const runtime::ProbeSet unguarded = runtime::mixed(*runtime::ProbeSet::load(file, {.leak_guard = false}), mix);
    CHECK(unguarded.probe(0, 81 * 5 * 5 - 1).sh.c[0].b == 2 * mix.weight(1).b);
}

TEST_CASE_METHOD(GroupedStreet, "a switch takes as many steps as it reaches far, and shows only when it is whole") {
    runtime::LightMixer mixer(baked);
    const auto steps_for = [&](std::size_t group, float weight) {
        mix.set(group, weight);
        const Snapshot before = mixer.probes().snapshot();
        int steps = 1;
        for (; !mixer.update(mix, longest_mixed_run); ++steps) REQUIRE(mixer.probes().snapshot() == before);
        CHECK(holds_mix(mixer.probes()));
        return steps;
    };
    const int all = steps_for(0, 2);
    steps_for(0, 3);  // Each part now has its second copy.
    const auto untouched = mixer.probes().snapshot()->reflection_probes[1];
    CHECK(steps_for(0, 4) < 0.6 * all);
    CHECK(mixer.probes().snapshot()->reflection_probes[1] == untouched);
    CHECK(steps_for(0, 4) == 1);
}

TEST_CASE_METHOD(GroupedStreet, "a mixer follows a stream, and the GPU's copy follows both") {
    auto stream = runtime::ProbeStream::open(
        [&](std::uint64_t offset, std::span<std::byte> bytes) {
            std::ranges::copy(std::span(file).subspan(offset, bytes.size()), bytes.begin());
            return true;
        },
        file.size());
    REQUIRE(stream);
    runtime::LightMixer mixer(stream->probes());
    runtime::GpuMirror mirror;
    std::vector<runtime::GpuRow> uploaded;
    for (int step = 0; step < 4; ++step) {
        REQUIRE(stream->update({.position{5.0f + 10 * (step & 2), 1, 1}, .radius = 5}));
        mixer.follow(stream->probes());
        mix.set(0, static_cast<float>(step));
        mixer.update(mix);
        CHECK((holds_mix(mixer.probes()) && mixer.probes().volume(0).brick_count > 0));
        const auto ranges = mirror.update(mixer.probes());
        uploaded.resize(mirror.rows().size());
        std::size_t rows = 0;
        for (const auto& [first, count] : ranges)
            std::copy_n(&mirror.rows()[first], count, &uploaded[first]), rows += count;
        CHECK(std::ranges::equal(uploaded, mirror.rows()));
        CHECK((rows < uploaded.size()) == (step > 0));
    }
}

TEST_CASE_METHOD(GroupedStreet, "threads query while another mixes", "[threads]") {
    runtime::LightMixer mixer(baked);
    mix.set(0, 0), mix.set(1, 1);
    mixer.update(mix);
    const auto lit_point = [&](float x) {
        while (x < 40 && !(mixer.probes().sample({x, 1, 2}).c[0].r > 0)) x += 0.25f;
        return Vec3{x, 1, 2};
    };
    const Vec3 here = lit_point(0), there = lit_point(here.x + 10);
    const float ratio = mixer.probes().sample(here).c[0].r / mixer.probes().sample(there).c[0].r;
    REQUIRE(std::isnormal(ratio));
    std::atomic<bool> is_over = false, is_torn = false;
    std::thread reader([&] {
        while (!is_over) {
            const runtime::ProbeSet probes = mixer.probes();
            if (!(std::abs(probes.sample(here).c[0].r / probes.sample(there).c[0].r / ratio - 1) < 1e-4f))
                is_torn = true;
        }
    });
    for (int step = 2; step < 40; ++step) {
        mix.set(1, static_cast<float>(step));
        while (!mixer.update(mix, 2000)) {
        }
    }
    is_over = true;
    reader.join();
    CHECK_FALSE(is_torn);
}

TEST_CASE("a faint cubemap is enlarged into the mix") {
    ReflectionProbe faint{.resolution = 64}, probe{.resolution = 128};
    for (int level = 0; level < faint.levels(); ++level) {
        for (std::size_t i = 0; i < faint.grid(level).texels(); ++i)
            faint.texels.push_back(
                encode_rgb9e5({2 + faint.grid(level).direction(faint.grid(level).texel(i)).x, 1, 0}));
    }
    const std::array layers{CubemapLayer{0, 3, faint}};
    const std::array weights{Rgb{2, 0.5f, 1}};
    const CubemapMix mix(layers, weights, probe);
    for (const Run& run : all_runs(probe.texels.size())) mix.mix(run);
    for (const float roughness : {0.0f, 0.3f, 1.0f})
        CHECK_THAT(probe.radiance({0.6f, 0.64f, 0.48f}, roughness).r, WithinRel(2 * 2.6f, 0.01f));
}

TEST_CASE("the sun rises in the east, and an hour's weights are those of the suns beside it") {
    const SunPath equinox{1, 5, pi / 4, sun_declination(80), 0, 10}, summer{0, 5, pi / 4, sun_declination(172), pi / 2};
    const auto is_toward = [](const Vec3& found, const Vec3& wanted) { return length(found - wanted) < 2e-3f; };
    CHECK(is_toward(equinox.direction(6), {1, 0, 0}));
    CHECK(is_toward(equinox.direction(12), {0, 0.70711f, 0.70711f}));
    // 90 - 45 + 23.44 degrees up. With north turned to -X, south is +X.
    CHECK(is_toward(summer.direction(12), {0.3675f, 0.9300f, 0}));
    CHECK_THAT(summer.direction(summer.hour_of(4)).y, WithinAbs(0.07, 1e-4));

    std::array<Rgb, 7> weights{};
    const float hour = 0.25f * equinox.hour_of(1) + 0.75f * equinox.hour_of(2);
    equinox.weigh(hour + 24, weights);
    CHECK_THAT(weights[2].b, WithinRel(0.25f * equinox.tint(hour).b, 1e-3f));
    CHECK_THAT(weights[3].r, WithinRel(0.75f * equinox.tint(hour).r, 1e-3f));
    CHECK((weights[0] == Rgb{} && weights[1] == Rgb{} && weights[4] == Rgb{} && weights[6] == Rgb{1, 1, 1}));
    CHECK(equinox.tint(17.7f).r > 4 * equinox.tint(17.7f).b);
    equinox.weigh(0, weights);
    CHECK(weights == std::array<Rgb, 7>{});
}
