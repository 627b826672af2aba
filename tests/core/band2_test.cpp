#include "core/band2.hpp"

#include "core/file_format.hpp"
#include "support/catch.hpp"

using namespace libprobe;

namespace {

ProbeLight sun_and_sky(const Vec3& toward, float sun_lux, float sky_lux) {
    const Rgb one{1, 1, 1};
    ProbeLight light{{{one * (sun_lux * sh_y0 + sky_lux / (pi * sh_y0)), one * (sun_lux * sh_y1 * toward.y),
                       one * (sun_lux * sh_y1 * toward.z), one * (sun_lux * sh_y1 * toward.x)}}};
    for (std::size_t i = 0; i < light.band2.size(); ++i) light.band2[i] = sun_lux * band2_basis(toward)[i];
    return light;
}

}  // namespace

TEST_CASE("band 2 packs to within half a step, at its very ends too") {
    for (const Vec3& toward : {Vec3{0, 0, 1}, Vec3{1, 0, 0}, Vec3{0.6f, -0.8f, 0}, Vec3{-0.48f, 0.6f, 0.64f}}) {
        const ProbeLight light = sun_and_sky(toward, 7, 0);
        const Band2 read = unpack_band2(pack_band2(light.band2, light.c[0].g), light.c[0].g);
        for (std::size_t i = 0; i < read.size(); ++i)
            CHECK_THAT(read[i], WithinAbs(light.band2[i], 0.501 * band2_unit * light.c[0].g));
    }
}

TEST_CASE("a sun in an even sky is shaded exactly with band 2, and so leaves no ring") {
    const Vec3 toward{-0.48f, 0.6f, 0.64f}, across{0.8f, 0, 0.6f};
    const float sky = GENERATE(0.0f, 0.05f, 2.0f);
    const RadianceSh9 light = to_sh9(sun_and_sky(toward, 1, sky));
    for (int degrees = 0; degrees <= 180; degrees += 5) {
        const float cosine = std::cos(static_cast<float>(degrees) * pi / 180);
        const float lux = irradiance(light, toward * cosine + across * std::sqrt(1 - cosine * cosine)).r;
        CHECK(lux >= 0);
        CHECK_THAT(lux, WithinAbs(sky + std::max(0.0f, cosine), 1e-5));
    }
}

TEST_CASE("a file of version 2 has its band 2, its layers and its BC6H") {
    // A black floor under a baked sun of 2 lux from (0.6, 0.8, 0), and a group "sky" of radiance (0, 0, 1).
    const auto level = read_probe_file(std::filesystem::path(LIBPROBE_TEST_DATA "/version2.probes"));
    REQUIRE(level);
    const Volume& volume = *level->volumes.at(0);
    REQUIRE(volume.light.has_band2);
    // Half a sphere of even sky has no band 2, so all of it is the sun's, to within a step.
    const ProbeLight light = sample_volume(volume, {0, 1, 0});
    for (std::size_t i = 0; i < light.band2.size(); ++i)
        CHECK_THAT(light.band2[i],
                   WithinAbs(2 * band2_basis({0.6f, 0.8f, 0})[i], band2_unit * channel_mean(light.c[0])));
    REQUIRE(volume.light.layers->size() == 2);
    CHECK(volume.light.layers->at(0).stride == 2);

    const ReflectionProbe& cubemap = *level->reflection_probes.at(0);
    CHECK(cubemap.blocks.size() == cubemap.texels.size() / 4);
    CHECK_THAT(cubemap.radiance({0, 1, 0}, 0).b, WithinAbs(1, 0.01));
    CHECK_THAT(level->groups->cubemaps.at(0).at(0).cubemap.radiance({0, 1, 0}, 0).b, WithinAbs(1, 0.01));
}
