#include "core/baked_level.hpp"
#include "core/reflection_probe.hpp"
#include "core/rgb9e5.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/lightmaps.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "support/street_lamp.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

runtime::ProbeSet mix_of(const bake::Baked& baked, const std::vector<Rgb>& weights) {
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(baked.file);
    runtime::LightMix mix(probes);
    for (std::size_t i = 0; i < weights.size(); ++i) mix.set(i, weights[i]);
    return runtime::mixed(probes, mix);
}

/// Of the differences, each relative to its second light.
struct RelativeRms {
    double squares = 0, count = 0;

    void add(const Rgb& found, const Rgb& wanted) {
        const auto squared = [](const Rgb& c) { return c.r * c.r + c.g * c.g + c.b * c.b; };
        if (wanted != Rgb{}) squares += squared(found - wanted) / squared(wanted), ++count;
    }
    [[nodiscard]] double value() const { return std::sqrt(squares / count); }
};

}  // namespace

TEST_CASE("a mix equals a fresh bake of that light, in probes, reflections and lightmaps", "[groups]") {
    // A yard, with a glowing box in it.
    bake::Scene scene;
    constexpr Box yard{{-2, 0, -2}, {2, 2, 2}};
    add_quads(scene,
              {face(yard, 0, 0, Facing::inward), face(yard, 0, 1, Facing::inward), face(yard, 1, 0, Facing::inward),
               face(yard, 2, 0, Facing::inward), face(yard, 2, 1, Facing::inward)},
              {.base_color{0.7f, 0.5f, 0.4f}});
    add_box(scene, {{0.8f, -0.1f, 0.8f}, {1.6f, 0.4f, 1.6f}}, grey(0.2f, {1, 2, 1}));
    const bake::Light lamp{.mode = bake::LightMode::baked, .intensity = 2, .position{-0.9f, 1.9f, 0.2f}};
    const bake::Light sun{.type = bake::LightType::directional, .direction{0.3f, -1, 0.4f}};
    bake::Settings fresh{.volumes{{"", {{-1.5f, 0.7f, -1.5f}, {1.5f, 1.4f, 1.5f}}}},
                         .reflection_probes = std::vector{bake::ReflectionPlacement{{0, 1, 0}, 16}},
                         .lights{sun},
                         .error = 0.05f,
                         .lightmaps = bake::LightmapSettings{.texel_size = 0.4f, .directional = true, .mips = 1}};
    bake::Settings grouped = fresh;
    grouped.light_groups = {{"sky", {.color{1000, 1000, 1000}}}, {"lamp", {}, {lamp}, {}, {}}};
    scene.instances[1].light_group = "glow";
    const bake::Baked baked = bake::bake(scene, grouped);

    const std::vector<Rgb> weights{{1e-4f, 2e-4f, 5e-4f}, {1.5f, 0.5f, 0}, {2, 0.25f, 1}};
    scene.instances[1].light_group.clear();
    scene.materials[1].emission = scene.materials[1].emission * weights[2];
    fresh.sky.color = weights[0] * 1000;
    fresh.lights.push_back(lamp);
    fresh.lights.back().color = weights[1];
    const bake::Baked truth = bake::bake(scene, fresh);
    const runtime::ProbeSet mixed = mix_of(baked, weights), wanted = *runtime::ProbeSet::load(truth.file);

    // Both have noise of their own.
    double squares = 0;
    const std::size_t count = wanted.volume(0).probe_count;
    for (std::size_t i = 0; i < count; ++i)
        squares += std::pow(probe_error(mixed.probe(0, i).sh, wanted.probe(0, i).sh), 2);
    CHECK(std::sqrt(squares / count) < std::hypot(baked.report.rms_error, truth.report.rms_error));

    RelativeRms reflections, texels;
    const ReflectionProbe &own = *mixed.snapshot()->reflection_probes[0],
                          &other = *wanted.snapshot()->reflection_probes[0];
    for (std::size_t i = 0; i < own.texels.size(); ++i)
        reflections.add(decode_rgb9e5(own.texels[i]) * own.scale, decode_rgb9e5(other.texels.at(i)) * other.scale);
    CHECK(reflections.value() < std::hypot(fresh.error, fresh.error));

    auto mixer = runtime::LightmapMixer::load(baked.file);
    REQUIRE(mixer);
    const auto compare = [&](const Lightmaps& with, RelativeRms& rms) {
        const LightmapPage &page = mixer->lightmaps().pages.at(0), &reference = with.pages.at(0);
        double slope_gap = 0;
        for (std::size_t level = 0; level < 2; ++level) {
            for (std::size_t i = 0; i < page.levels[level].size(); ++i)
                rms.add(decode_rgb9e5(page.levels[level][i]) * page.scale,
                        decode_rgb9e5(reference.levels[level].at(i)) * reference.scale);
        }
        for (std::size_t i = 0; i < page.slopes[0].size(); ++i)
            slope_gap += std::abs(static_cast<std::int8_t>(page.slopes[0][i]) -
                                  static_cast<std::int8_t>(reference.slopes[0][i]));
        return slope_gap / static_cast<double>(page.slopes[0].size()) * lightmap_slope_range / 127;
    };
    RelativeRms by_default;
    CHECK(compare(*runtime::load_lightmaps(baked.file), by_default) < 0.01);
    CHECK(by_default.value() < 0.005);  // Two roundings to nine bits.
    runtime::LightMix mix = mixer->default_mix();
    for (std::size_t i = 0; i < weights.size(); ++i) mix.set(i, weights[i]);
    while (!mixer->update(mix, 100)) REQUIRE(mixer->changes().empty());
    CHECK(mixer->changes().size() == 2);
    // A slope weighs each ray by its tangent, which about doubles the spread.
    CHECK(compare(*runtime::load_lightmaps(truth.file), texels) < 2 * fresh.error);
    CHECK(texels.value() <
          std::hypot(baked.report.lightmaps.value().rms_error, truth.report.lightmaps.value().rms_error));
}

TEST_CASE("a lamp is stored only in its own room, and each is as exact on its own scale", "[groups]") {
    bake::Scene scene;
    bake::Settings settings{.volumes{{"", {{0.5f, 0.5f, 0.5f}, {11.5f, 2.5f, 2.5f}}}},
                            .reflection_probes = std::vector{bake::ReflectionPlacement{{4.5f, 1, 1}, 16}},
                            .samples = 64,
                            .lightmaps = bake::LightmapSettings{1.0f}};
    const std::array<float, 3> radiances{1000, 0.02f, 1};
    for (std::size_t room = 0; room < 3; ++room) {
        const float x = 3.0f * room;
        // With no albedo, the radiance in a room is its emission.
        add_box(scene, {{x, 0, 0}, {x + 2.9f, 3, 3}}, grey(0, Rgb{1, 0.5f, 0} * radiances[room]), Facing::inward);
        scene.instances.back().light_group = "room" + std::to_string(room);
    }
    settings.leak_guard = false;
    const bake::Baked baked = bake::bake(scene, settings);
    CHECK((bake::bake(scene, settings, {.threads = 3}).file == baked.file));
    REQUIRE(baked.report.light_groups.size() == 3);
    for (std::size_t room = 0; room < 3; ++room) {
        const bake::LightGroupReport& report = baked.report.light_groups[room];
        CHECK((report.name == "room" + std::to_string(room) && report.probes == 27));
        CHECK((report.reflection_probes == (room == 1 ? 1 : 0) &&
               3 * report.texels == baked.report.lightmaps.value().texels));
        std::vector<Rgb> alone(3);
        alone[room] = {1, 1, 1};
        const runtime::ProbeSet probes = mix_of(baked, alone);
        const Rgb radiance = probes.sample({3.0f * room + 1, 1, 1}).c[0] * sh_y0;
        CHECK_THAT(radiance.g, WithinRel(radiances[room] / 2, 0.05f));
        CHECK((radiance.b == 0 && probes.sample({3.0f * ((room + 1) % 3) + 1, 1, 1}) == RadianceSh{}));
    }
}

TEST_CASE_METHOD(StreetLamp, "bricks serve each group, one that is off by default too", "[groups]") {
    bake::Adaptive& adaptive = settings.volumes[0].adaptive.value();
    adaptive.error = 0.12f;
    bake::Light other = settings.lights[0];
    other.position.x -= 6;
    other.intensity *= 1e5f;
    settings.light_groups = {
        {.name = "far brighter", .lights{other}},
        {.name = "off", .lights = std::exchange(settings.lights, {}), .weight{}, .darkest_lux = 0.0f}};
    const bake::Baked baked = bake::bake(scene, settings);
    settings.lights = settings.light_groups[1].lights;
    CHECK(error_of(mix_of(baked, {{}, {1, 1, 1}})) < adaptive.error);
    CHECK(baked.report.adaptive.at(0).bricks == mix_of(baked, {}).volume(0).brick_count);
}

TEST_CASE("at any hour a floor reflects the sun of that hour", "[groups]") {
    bake::Scene scene;
    add_quads(scene, {face({{-500, -1, -500}, {500, 0, 500}}, 1, 1)}, grey(0.5f));
    const bake::Settings settings{.volumes{{"", {{0, 1, 0}, {0, 1, 0}}}},
                                  .reflection_probes = bake::no_reflection_probes,
                                  .samples = 1024,
                                  .time_of_day = bake::TimeOfDay{.hour = 9, .sky = bake::Sky{}}};
    const runtime::ProbeSet baked = *runtime::ProbeSet::load(bake::bake(scene, settings).file);
    runtime::LightMix mix(baked);
    for (const float hour : {9.0f, 7.2f, 12.7f, 23.0f}) {
        const runtime::Sun sun = mix.set_hour(hour).value();
        const Rgb lux =
            linear_irradiance((hour == 9 ? baked : runtime::mixed(baked, mix)).sample({0, 1, 0}), {0, -1, 0});
        // A chord of the cosine over steps of 1.4 hours is up to 1.7% short.
        CHECK_THAT(lux.g, WithinRel(0.5f * sun.color.g * std::max(0.0f, sun.direction.y), 0.03f));
    }
}

TEST_CASE("probes and texels know how much of each chosen light reaches them", "[groups]") {
    bake::Scene scene;
    add_quads(scene, {face({{-4, -1, -4}, {4, 0, 4}}, 1, 1)}, grey(0.5f));
    add_quads(scene, {face({{-9, 1, -9}, {0, 3, 9}}, 1, 1)}, grey(0.5f));
    scene.instances[1].lightmap = bake::LightmapUse::never;
    const bake::Settings settings{
        .volumes{{"", {{-2, 1, 0}, {2, 1, 0}}}},
        .reflection_probes = bake::no_reflection_probes,
        .lights{{.type = bake::LightType::directional, .angular_diameter = 0.2f, .occlusion_channel = 0},
                {.intensity = 3, .position{-6, 5, 0}, .occlusion_channel = 2},
                {.position{2, 1, 0.5f}, .range = 1, .occlusion_channel = 2}},
        .samples = 2,
        .lightmaps = bake::LightmapSettings{0.5f}};
    const bake::Baked baked = bake::bake(scene, settings);
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(baked.file);
    CHECK(probes.occlusion({-2, 1, 0}) == std::array<float, 4>{0, 1, 0, 1});
    CHECK_THAT(probes.occlusion({0, 1, 0})[0], WithinAbs(0.5, 2.0 / 32));  // The roof's edge halves the disc.
    // The near lamp is seen, and the far one is not.
    const float near = (1 - 0.0625f) / 0.25f, far = 3.0f / 80;
    CHECK_THAT(probes.occlusion({2, 1, 0})[2], WithinAbs(near / (near + far), 1.0 / 255));

    const Lightmaps lightmaps = *runtime::load_lightmaps(baked.file);
    const LightmapPage& page = lightmaps.pages.at(0);
    const LightmapInstance& floor = lightmaps.instances.at(0);
    for (const LightmapVertex& vertex : lightmaps.meshes.at(floor.mesh).vertices) {
        const auto column = static_cast<std::size_t>((vertex.uv[0] * floor.scale[0] + floor.offset[0]) * page.width);
        const auto row = static_cast<std::size_t>((vertex.uv[1] * floor.scale[1] + floor.offset[1]) * page.height);
        CHECK(page.occlusion.at(0).at(row * page.width + column) ==
              (scene.meshes[0].positions[vertex.sources[0]].x > 0 ? 0xff00ffff : 0xff00ff00));
    }
}

TEST_CASE("the shadowmask of a day follows its sun, on probes and on texels", "[groups]") {
    // A wall runs from north to south, so the morning sun shades its west, and the evening sun its east.
    bake::Scene scene;
    add_quads(scene, {face({{-2, -1, -2}, {2, 0, 2}}, 1, 1)}, grey(0.5f));
    add_box(scene, {{-0.05f, -1, -200}, {0.05f, 50, 200}}, grey(0.5f));
    scene.instances[1].lightmap = bake::LightmapUse::never;
    bake::Settings settings{.volumes{{"", {{-1, 1, 0}, {1, 1, 0}}, 2}},
                            .reflection_probes = bake::no_reflection_probes,
                            .samples = 2,
                            .lightmaps = bake::LightmapSettings{0.5f},
                            .time_of_day = bake::TimeOfDay{.hour = 9, .occlusion_channel = 1}};
    const bake::Baked baked = bake::bake(scene, settings);
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(baked.file);
    runtime::LightmapMixer texels = std::move(*runtime::LightmapMixer::load(baked.file));
    runtime::LightMix mix(probes);
    runtime::LightMixer mixer(probes);
    for (const float hour : {9.0f, 15.5f, 8.2f}) {
        const float east = mix.set_hour(hour).value().direction.x > 0 ? 1 : 0;
        REQUIRE(mixer.update(mix));
        REQUIRE(texels.update(mix));
        for (const runtime::ProbeSet& set : {hour == 9 ? probes : runtime::mixed(probes, mix), mixer.probes()}) {
            CHECK(set.occlusion({1, 1, 0}) == std::array<float, 4>{1, east, 1, 1});
            CHECK(set.occlusion({-1, 1, 0}) == std::array<float, 4>{1, 1 - east, 1, 1});
        }
        const Lightmaps& lightmaps = texels.lightmaps();
        const LightmapPage& page = lightmaps.pages.at(0);
        const LightmapInstance& floor = lightmaps.instances.at(0);
        for (const LightmapVertex& vertex : lightmaps.meshes.at(floor.mesh).vertices) {
            const float x = scene.meshes[0].positions[vertex.sources[0]].x;
            if (vertex.weights[0] != 1) continue;  // One of the cut along the wall.
            const auto column =
                static_cast<std::size_t>((vertex.uv[0] * floor.scale[0] + floor.offset[0]) * page.width);
            const auto row = static_cast<std::size_t>((vertex.uv[1] * floor.scale[1] + floor.offset[1]) * page.height);
            CHECK(page.occlusion.at(0).at(row * page.width + column) ==
                  ((x > 0) == (east > 0) ? 0xffffffff : 0xffff00ff));
        }
    }

    settings.lights = {{.occlusion_channel = 1}};
    CHECK_THROWS_WITH(bake::bake(scene, settings), ContainsSubstring("time_of_day.occlusion_channel"));
}
