#include "libprobe/light_groups.h"

#include <bit>

#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/sh_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;

TEST_CASE("C mixes probes and lightmaps as C++ does") {
    const char* file = LIBPROBE_TEST_DATA "/version1-groups.probes";
    libprobe_set *baked = nullptr, *mixed = nullptr;
    libprobe_mix *mix = nullptr, *of_lightmaps = nullptr;
    libprobe_mixer* mixer = nullptr;
    libprobe_lightmaps* lightmaps = nullptr;
    REQUIRE(libprobe_load_file(file, 0, &baked, nullptr, 0) == LIBPROBE_OK);
    REQUIRE((libprobe_mix_create(baked, &mix) == LIBPROBE_OK && libprobe_mixer_create(baked, &mixer) == LIBPROBE_OK));
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(file);
    runtime::LightMix same(probes);

    std::size_t lamp = 0;
    const char* name = nullptr;
    libprobe_rgb weight{2, 0, 1}, sun_color{};
    CHECK(
        (libprobe_mix_find(mix, "lamp", &lamp) == LIBPROBE_OK && libprobe_mix_set(mix, lamp, &weight) == LIBPROBE_OK));
    CHECK(
        (libprobe_mix_group(mix, lamp, &name, &weight) == LIBPROBE_OK && std::string(name) == "lamp" && weight.r == 2));
    CHECK(libprobe_mix_find(mix, "torch", &lamp) == LIBPROBE_INVALID_ARGUMENT);
    CHECK(libprobe_mix_set(mix, libprobe_mix_group_count(mix), &weight) == LIBPROBE_INVALID_ARGUMENT);
    CHECK(libprobe_mix_set_hour(mix, 15, nullptr, &sun_color) == LIBPROBE_OK);
    same.set(lamp, {2, 0, 1});
    CHECK(std::bit_cast<Rgb>(sun_color) == same.set_hour(15).value_or(runtime::Sun{}).color);

    std::uint32_t is_done = 1;
    CHECK((libprobe_mixer_follow(mixer, baked) == LIBPROBE_OK &&
           libprobe_mixer_update(mixer, mix, 1, &is_done) == LIBPROBE_OK && is_done == 0));
    CHECK((libprobe_mixer_update(mixer, mix, 0, &is_done) == LIBPROBE_OK && is_done == 1));
    REQUIRE(libprobe_mixer_set(mixer, &mixed) == LIBPROBE_OK);
    libprobe_mixer_free(mixer);
    const libprobe_vec3 point{0.1f, 0.7f, 0.2f};
    libprobe_sh light;
    std::array<float, 4> shares{};
    CHECK((libprobe_sample(mixed, &point, 1, &light) == LIBPROBE_OK &&
           libprobe_occlusion(mixed, &point, shares.data()) == LIBPROBE_OK));
    CHECK(std::bit_cast<RadianceSh>(light) == runtime::mixed(probes, same).sample({0.1f, 0.7f, 0.2f}));
    CHECK(shares == probes.occlusion({0.1f, 0.7f, 0.2f}));

    REQUIRE(libprobe_lightmaps_load_mixable_file(file, &lightmaps, nullptr, 0) == LIBPROBE_OK);
    libprobe_lightmap_update update{sizeof update};
    libprobe_lightmap_page_info page{sizeof page};
    const std::uint32_t* occlusion = nullptr;
    CHECK((libprobe_lightmaps_default_mix(lightmaps, &of_lightmaps) == LIBPROBE_OK &&
           libprobe_mix_group_count(of_lightmaps) == 5));
    REQUIRE((libprobe_lightmaps_update(lightmaps, mix, 0, &update) == LIBPROBE_OK && update.change_count > 0));
    REQUIRE((libprobe_lightmap_page(lightmaps, 0, 0, &page) == LIBPROBE_OK &&
             libprobe_lightmap_occlusion(lightmaps, 0, 0, &occlusion) == LIBPROBE_OK));
    auto pages = runtime::LightmapMixer::load(file);
    pages->update(same);
    CHECK((update.is_done == 1 && update.changes[0].rows == pages->changes()[0].rows));
    CHECK(std::ranges::equal(std::span(page.words, page.word_count), pages->lightmaps().pages[0].levels[0]));
    CHECK(std::ranges::equal(std::span(occlusion, page.word_count), pages->lightmaps().pages[0].occlusion[0]));
    libprobe_lightmaps_free(lightmaps);
    for (libprobe_mix* each : {mix, of_lightmaps}) libprobe_mix_free(each);
    for (libprobe_set* each : {baked, mixed}) libprobe_free(each);
}

TEST_CASE("C does arithmetic on samples as C++ does") {
    libprobe_sh light{}, other{{{1, 2, 3}, {0.5f, 0, 0}}};
    const libprobe_vec3 way{1, 2, 3};
    const libprobe_rgb color{4, 5, 6};
    const std::array<float, 4> turn{1, 2, 3, 4};
    CHECK((libprobe_sh_add_directional_light(&light, &way, &color) | libprobe_sh_rotate(&light, turn.data()) |
           libprobe_sh_add_point_light(&light, &way, &color, 9) | libprobe_sh_scale(&light, &color) |
           libprobe_sh_blend(&light, &other, 0.25f) | libprobe_sh_add(&light, &other)) == LIBPROBE_OK);
    using namespace runtime;
    const RadianceSh lit = with_point_light(rotated(with_directional_light({}, {1, 2, 3}, {4, 5, 6}), {1, 2, 3, 4}),
                                            {1, 2, 3}, {4, 5, 6}, 9);
    const auto same_other = std::bit_cast<RadianceSh>(other);
    CHECK(std::bit_cast<RadianceSh>(light) == added(blended(scaled(lit, {4, 5, 6}), same_other, 0.25f), same_other));
    CHECK(libprobe_sh_add(&light, nullptr) == LIBPROBE_INVALID_ARGUMENT);
}
