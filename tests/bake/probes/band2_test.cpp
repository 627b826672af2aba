#include "bake/trace/closed_forms.hpp"
#include "libprobe/bake/job.hpp"
#include "libprobe/bake/live.hpp"
#include "libprobe/runtime/light_mix.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

/// Two baked suns that are at right angles, which ZH3 takes for one in between.
struct TwoSuns {
    static constexpr Vec3 first{0.6f, 0.8f, 0}, second{-0.64f, 0.48f, 0.6f};

    bake::Scene scene;
    bake::Settings settings{.volumes = {{.bounds{{0, 1, 0}, {1, 2, 1}}}},
                            .reflection_probes = bake::no_reflection_probes,
                            .unit_scale = 1,
                            .band2 = true};

    TwoSuns() {
        add_wide_floor(scene, grey(0));
        for (const Vec3& toward : {first, second})
            settings.lights.push_back(
                {.type = bake::LightType::directional, .mode = bake::LightMode::baked, .direction = toward * -1});
    }

    /// The largest miss of a coefficient of band 2, in the steps of its 6 bits.
    [[nodiscard]] static float steps_off(const runtime::ProbeSet& probes, float second_lux = 1) {
        const RadianceSh9 light = probes.sample9({0.3f, 1.5f, 0.6f});
        float worst = light.has_band2 ? 0 : 100;
        for (std::size_t i = 0; i < light.band2.size(); ++i) {
            const float truth = band2_basis(first)[i] + second_lux * band2_basis(second)[i];
            worst = std::max(worst, std::abs(light.band2[i].g - truth) / (band2_unit * sh_y0 * (1 + second_lux)));
        }
        return worst;
    }
};

}  // namespace

TEST_CASE_METHOD(TwoSuns, "band 2 holds the projection of the light, to half a step") {
    settings.encoding = GENERATE(bake::Encoding::packed32, bake::Encoding::float32);
    const float most = settings.encoding == bake::Encoding::packed32 ? 0.6f : 0.01f;
    SECTION("in a bake, which is then nearer to the irradiance itself") {
        bake::Job job(scene, settings, {.verify_points = 8});
        CHECK(steps_off(runtime::ProbeSet(job.bake().light())) < most);
        const bake::IrradianceVerification& verified = job.report().verified.value().irradiance;
        CHECK(verified.with_band2.value().median < verified.without_band2.median);
    }
    SECTION("in a mix of light groups") {
        settings.light_groups = {{.name = "second", .lights{settings.lights[1]}}};
        settings.lights.pop_back();
        const runtime::ProbeSet baked = *runtime::ProbeSet::load(bake::bake(scene, settings).file);
        CHECK(steps_off(baked) < most);
        runtime::LightMix mix(baked);
        mix.set(0, 3);
        CHECK(steps_off(runtime::mixed(baked, mix), 3) < most);
    }
    SECTION("in a live baker") {
        bake::LiveBaker live(scene, settings);
        while (!live.update(std::chrono::milliseconds(50), {})) {
        }
        CHECK(steps_off(runtime::ProbeSet(live.snapshot())) < 0.01f);
    }
}

TEST_CASE("the bricks of a bake have band 2, within their budget") {
    bake::Scene scene;
    add_wide_floor(scene, grey(0));
    const Vec3 lamp{0.1f, 2.2f, 0.1f}, point{0.6f, 1.4f, 0.3f};
    constexpr std::uint64_t max_bytes = 70'000;
    const bake::Settings settings{.volumes = {{.bounds{{-2, 0.2f, -2}, {2, 2, 2}},
                                               .spacing = 2,
                                               .adaptive = bake::Adaptive{.max_bytes = max_bytes}}},
                                  .reflection_probes = bake::no_reflection_probes,
                                  .lights{{.mode = bake::LightMode::baked, .position = lamp}},
                                  .unit_scale = 1,
                                  .band2 = true};
    const bake::Baked baked = bake::bake(scene, settings);
    CHECK(baked.file.size() < max_bytes);
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(baked.file);
    REQUIRE(probes.volume(0).brick_count > 0);
    const float distance = length(lamp - point);
    const Vec3 toward = (lamp - point) * (1 / distance);
    CHECK_THAT(probes.irradiance(point, toward).g * distance * distance, WithinAbs(1, 2 * bake::Adaptive{}.error));
    // Across the light, two bands leave a quarter of it, and ZH3 an eighth.
    const Vec3 across = Vec3{toward.y, -toward.x, 0} * (1 / std::hypot(toward.x, toward.y));
    CHECK(probes.irradiance(point, across).g * distance * distance < 0.08f);
}
