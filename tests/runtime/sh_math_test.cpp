#include "libprobe/runtime/sh_math.hpp"

#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::runtime;

TEST_CASE("an added light gives a quarter of its lux to any normal, and a half times the cosine") {
    const Vec3 toward{0.6f, 0, -0.8f}, normal{0.8f, 0.6f, 0};
    CHECK_THAT(linear_irradiance(with_directional_light({}, toward * 7, {2, 4, 8}), normal).g,
               WithinRel(4 * (0.25f + 0.24f), 1e-5f));
    CHECK_THAT(linear_irradiance(with_point_light({}, toward * 2, {8, 8, 8}), toward).r, WithinRel(2 * 0.75f, 1e-5f));
    CHECK_THAT(linear_irradiance(with_point_light({}, toward * 2, {8, 8, 8}, 4), toward).r,
               WithinRel(1.5f * 15 / 16, 1e-5f));
    CHECK(with_point_light({}, toward * 5, {8, 8, 8}, 4) == RadianceSh{});
    CHECK(std::isfinite(irradiance(with_point_light({}, {}, {1, 1, 1}), normal).r));
}

TEST_CASE("samples add, scale, blend and turn as their lights do") {
    const auto sun = [](const Vec3& toward, const Rgb& lux) { return with_directional_light({}, toward, lux); };
    const Vec3 from{0.2f, 0.3f, 0.9f};
    const RadianceSh a = sun(from, {1, 2, 3}), b = sun(from, {5, 2, 7});
    CHECK(probe_error(added(a, b), sun(from, {6, 4, 10})) < 1e-6f);
    CHECK(probe_error(scaled(scaled(a, 2), {3, 0, 1}), sun(from, {6, 0, 6})) < 1e-6f);
    CHECK(probe_error(blended(a, b, 0.25f), sun(from, {2, 2, 4})) < 1e-6f);
    // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x. A quarter about y takes z to x, and x to -z.
    CHECK(probe_error(rotated(a, {3, 3, 3, 3}), sun({from.z, from.x, from.y}, {1, 2, 3})) < 1e-6f);
    CHECK(probe_error(rotated(a, {0, 1, 0, 1}), sun({from.z, from.y, -from.x}, {1, 2, 3})) < 1e-6f);
}
