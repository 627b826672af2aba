#include "libprobe/runtime/sh_lighting.hpp"

#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::runtime;

namespace {

const Vec3 to_sun{2.0f / 7, 3.0f / 7, -6.0f / 7}, across_sun{3.0f / 7, -6.0f / 7, -2.0f / 7};

/// What ZH3 adds on a surface that faces a sun of 1 lux, whose band 1 is sqrt(3) times its band 0.
const double sun_zonal_lux = (0.08 * std::sqrt(3) + 1.8) * std::sqrt(5) / 16;

/// A sun of `lux` and a uniform sky of `radiance`.
RadianceSh sun_and_sky(const Rgb& lux, const Rgb& radiance) {
    return {{lux * sh_y0 + radiance * (1 / sh_y0), lux * (sh_y1 * to_sun.y), lux * (sh_y1 * to_sun.z),
             lux * (sh_y1 * to_sun.x)}};
}

}  // namespace

TEST_CASE("every form gives pi under a sky of 1, and 0 in the dark") {
    const float radiance = GENERATE(0.0f, 1.0f);
    const RadianceSh sh = sun_and_sky({}, {radiance, radiance, radiance});
    for (const Rgb& light :
         {irradiance(sh, to_sun), irradiance(ambient_cube(sh), to_sun), irradiance(dominant_light(sh), to_sun),
          irradiance(zh3(sh), to_sun), linear_irradiance(sh, to_sun)}) {
        CHECK_THAT(light.g, WithinAbs(pi * radiance, 1e-5));
    }
}

TEST_CASE("linear irradiance under a sun is 1/4 + cos / 2, and never negative") {
    const RadianceSh sh = sun_and_sky({1, 2, 4}, {});
    CHECK(linear_irradiance(sh, to_sun).b == Approx(3));
    CHECK(linear_irradiance(sh, across_sun).g == Approx(0.5));
    CHECK(linear_irradiance(sh, to_sun * -1) == Rgb{});
}

TEST_CASE("an ambient cube holds the ZH3 irradiance of its six normals") {
    const AmbientCube cube = ambient_cube(sun_and_sky({1, 2, 4}, {}));
    const auto lux = [](double cosine) { return 0.25 + cosine / 2 + sun_zonal_lux * (3 * cosine * cosine - 1) / 2; };
    CHECK(cube.faces[0].r == Approx(lux(to_sun.x)));
    CHECK(cube.faces[2].r == Approx(lux(to_sun.y)));
    CHECK(cube.faces[1].r == Approx(lux(-to_sun.x)));
    CHECK(irradiance(cube, {0, 0, -1}).r == Approx(lux(-to_sun.z)));
}

TEST_CASE("the dominant light takes a sun and a sky apart") {
    const DominantLight light = dominant_light(sun_and_sky({10, 8, 6}, {0.1f, 0.2f, 0.4f}));
    CHECK(dot(light.direction, to_sun) == Approx(1));
    CHECK(light.color.r == Approx(10));
    CHECK(light.color.b == Approx(6));
    CHECK(light.ambient.b == Approx(0.4 * pi));
    CHECK(irradiance(light, to_sun).g == Approx(8 + 0.2 * pi));
}

TEST_CASE("ZH3 is nearer than the linear terms to the clamped cosine of a sun") {
    const RadianceSh sh = sun_and_sky({1, 1, 0}, {});
    CHECK(irradiance(sh, to_sun).r == Approx(0.75 + sun_zonal_lux));
    CHECK(irradiance(sh, to_sun).b == 0);
    float linear_error = 0, zonal_error = 0;
    for (int step = -10; step <= 10; ++step) {
        const float cosine = static_cast<float>(step) / 10, truth = std::max(0.0f, cosine);
        const Vec3 normal = to_sun * cosine + across_sun * std::sqrt(1 - cosine * cosine);
        linear_error += std::abs(linear_irradiance(sh, normal).r - truth);
        zonal_error += std::abs(irradiance(sh, normal).r - truth);
        CHECK(irradiance(zh3(sh), normal).r == Approx(irradiance(sh, normal).r));
        CHECK(irradiance_zh3(sh, normal).r == Approx(irradiance(sh, normal).r));
    }
    CHECK(zonal_error < linear_error / 2);
}
