#include "libprobe/runtime/probe_set.hpp"

#include <thread>

#include "core/file_format.hpp"
#include "core/random_volume.hpp"
#include "corner_reaches.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;
using runtime::ProbeSet;

namespace {

ProbeSet set_of(const std::vector<Volume>& volumes) {
    return ProbeSet(std::make_shared<BakedLevel>(level_of(volumes)));
}

float radiance_at(const ProbeSet& set, const Vec3& point) {
    return set.sample(point).c[0].g * sh_y0;
}

const Box test_box{{-1, 0, 2}, {3, 2, 5}};

}  // namespace

TEST_CASE("single and batch queries follow the scalar definition") {
    const bool packed = GENERATE(false, true), guarded = GENERATE(false, true);
    const auto counts =
        GENERATE(values<std::array<std::uint32_t, 3>>({{6, 5, 7}, {1, 5, 7}, {6, 1, 2}, {6, 5, 1}, {1, 1, 1}}));
    CAPTURE(packed, guarded, counts);
    std::mt19937 random(1);
    const Volume volume = random_volume(random, {test_box, counts}, packed, guarded);
    const ProbeSet set = set_of({volume});
    std::vector<Vec3> points(333);
    for (Vec3& point : points) point = point_in(random, test_box, 0.3f);
    std::vector<RadianceSh> light(points.size());
    set.sample(points, light);

    float worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        REQUIRE(set.sample(points[i]) == light[i]);
        worst = std::max(worst, probe_error(light[i], sample_volume(volume, points[i])));
    }
    CHECK(worst < 1e-3f);
}

TEST_CASE("each kernel gives the reaches of a cell's corners") {
    const auto kernel = GENERATE(&runtime::portable_corner_reaches, runtime::fastest_corner_reaches());
    std::mt19937 random(2);
    const auto leak = random_leak_data(random, 200);
    const runtime::CornerOffsets offsets{0, 1, 10, 11, 70, 71, 80, 81};
    for (std::size_t first = 0; first < 119; ++first) {
        const CellPoint point{.fraction = point_in(random, {{0, 0, 0}, {1, 1, 1}})};
        std::array<float, 8> reaches{};
        kernel(*leak, first, offsets, {point.fraction.x, point.fraction.y, point.fraction.z, 0}, leak->sharpness,
               reaches);
        for (unsigned k = 0; k < 8; ++k) {
            const float expected = leak->reach(first + offsets[k]).at(point.from_corner(k), leak->sharpness);
            REQUIRE_THAT(reaches[k], WithinAbs(expected, 1e-4));
        }
    }
}

TEST_CASE("irradiance, shading and a reflection with no probe take ZH3 unless told otherwise") {
    // A sun of 1 lux overhead. The linear terms give 3/4 of it, and ZH3 adds (0.08 sqrt(3) + 1.8) sqrt(5) / 16.
    const double lux = 0.75 + (0.08 * std::sqrt(3) + 1.8) * std::sqrt(5) / 16;
    Volume volume = uniform_volume({test_box, {1, 1, 1}}, 0);
    volume.light.floats[0] = {{Rgb{sh_y0, sh_y0, sh_y0}, Rgb{sh_y1, sh_y1, sh_y1}}};
    const ProbeSet set = set_of({volume});
    const Vec3 up{0, 1, 0};
    CHECK(set.irradiance({}, up).g == Approx(lux));

    const runtime::ReflectionSet reflections(set);
    CHECK(reflections.reflection({}, up, 1).g == Approx(lux / pi));
    // White reflects all that it gets, and black only the part that its coating does.
    const float coating = reflections.shade({.base_color{}}, up).g;
    CHECK(reflections.shade({}, up).g == Approx(lux / pi));
    CHECK(reflections.shade({}, up, {.zh3 = false}).g - coating == Approx((lux / pi - coating) * 0.75 / lux));
}

TEST_CASE("a batch stops at the shorter span") {
    const ProbeSet set = set_of({uniform_volume({test_box, {2, 2, 2}}, 1)});
    const std::vector<Vec3> points(3);
    std::array<RadianceSh, 5> light{};
    set.sample(points, std::span(light).first(2));
    CHECK(light[2] == RadianceSh{});
    set.sample(points, light);
    CHECK(light[2] == set.sample({}));
    CHECK(light[3] == RadianceSh{});
}

TEST_CASE("positions that are far away or not numbers clamp") {
    std::mt19937 random(3);
    std::vector<Volume> volumes{random_volume(random, {test_box, {4, 3, 5}}, true, true)};
    if (GENERATE(false, true)) volumes.push_back(uniform_volume({{{0, 0.5f, 3}, {1, 1, 4}}, {3, 3, 3}}, 1));
    const ProbeSet set = set_of(volumes);
    const float odd = GENERATE(NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e10f);
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 point{2.5f, 1.7f, 4.6f}, clamped = point;
        point[axis] = odd;
        clamped[axis] = odd > 0 ? test_box.max[axis] : test_box.min[axis];
        RadianceSh light;
        set.sample({&point, 1}, {&light, 1});
        CHECK(probe_error(light, set.sample(clamped)) < 1e-5f);
        CHECK(set.sample(point) == light);
    }
}

TEST_CASE("a set with no volumes is black, and an index out of range is harmless") {
    const ProbeSet set = set_of({});
    CHECK(set.sample({1, 2, 3}) == RadianceSh{});
    CHECK(set.influences({1, 2, 3}, {}) == 0);
    CHECK(set.volume(0).probe_count == 0);
    CHECK_FALSE(set.probe(0, 0).valid);
}

TEST_CASE("the finer volume wins, and fades in over one cell") {
    const Volume coarse = uniform_volume({{{0, 0, 0}, {12, 4, 12}}, {7, 3, 7}}, 1);
    const Volume fine = uniform_volume({{{2, 0, 2}, {6, 3, 6}}, {9, 7, 9}}, 3);
    const ProbeSet set = GENERATE(false, true) ? set_of({coarse, fine}) : set_of({fine, coarse});
    CHECK(radiance_at(set, {1.9f, 1, 4}) == Approx(1));
    CHECK(radiance_at(set, {2.25f, 1, 4}) == Approx(2));
    CHECK(radiance_at(set, {2.5f, 1, 4}) == Approx(3));
    CHECK(radiance_at(set, {4, 2.75f, 4}) == Approx(2));
    CHECK(radiance_at(set, {4, 0, 4}) == Approx(3));  // They share the floor.
    CHECK(radiance_at(set, {4, -9, 4}) == Approx(3));
}

TEST_CASE("a volume without a border lends no light to its neighbour, since a wall may part them") {
    const float gap = GENERATE(0.0f, 0.1f, 0.6f);
    const ProbeSet set = set_of({uniform_volume({{{-4, 0, 0}, {-gap / 2, 4, 4}}, {5, 5, 5}}, 1),
                                 uniform_volume({{{gap / 2, 0, 0}, {4, 4, 4}}, {3, 3, 3}}, 0)});
    for (const float x : {0.01f, 0.2f, 0.5f}) {
        CAPTURE(gap, x);
        CHECK(radiance_at(set, {-x, 2, 2}) == Approx(1));
        CHECK(radiance_at(set, {x, 2, 2}) == 0);
    }
}

TEST_CASE("outside every volume the nearest answers") {
    const ProbeSet set = set_of({uniform_volume({{{0, 0, 0}, {1, 1, 1}}, {2, 2, 2}}, 1),
                                 uniform_volume({{{5, 0, 0}, {5, 0, 0}}, {1, 1, 1}}, 2)});
    CHECK(radiance_at(set, {2.9f, 0, 0}) == Approx(1));
    CHECK(radiance_at(set, {3.1f, 0, 0}) == Approx(2));
    CHECK(radiance_at(set, {1e9f, 0, 0}) == Approx(2));
}

TEST_CASE("light is continuous where a coarse volume ends inside the fade of a fine one") {
    const ProbeSet set = set_of({uniform_volume({{{0, 0, 0}, {4.5f, 8, 8}}, {3, 3, 3}}, 1),
                                 uniform_volume({{{4, 0, 0}, {10, 8, 8}}, {7, 9, 9}}, 2)});
    float last = 1;
    for (int millimetres = 3900; millimetres < 5100; ++millimetres) {
        const float now = radiance_at(set, {static_cast<float>(millimetres) / 1000, 4, 4});
        REQUIRE_THAT(now, WithinAbs(last, 0.005));
        last = now;
    }
    CHECK(last == Approx(2));
}

TEST_CASE("the influences at a point add up to its light") {
    std::mt19937 random(4);
    const ProbeSet set = set_of({random_volume(random, {test_box, {4, 3, 4}}, true, true),
                                 random_volume(random, {{{0, 0, 3}, {4, 1, 4}}, {9, 3, 3}}, false, true)});
    for (int i = 0; i < 200; ++i) {
        const Vec3 point = point_in(random, test_box, 0.5f);
        std::array<runtime::Influence, 48> influences;
        const std::size_t count = set.influences(point, influences);
        RadianceSh sum;
        for (const auto& [volume, probe, weight] : std::span(influences).first(count)) {
            add_scaled(sum, set.probe(volume, probe).sh, weight);
        }
        REQUIRE(probe_error(sum, set.sample(point)) < 1e-3f);
        REQUIRE(set.influences(point, std::span(influences).first(3)) == count);
    }
}

TEST_CASE("a loaded set outlives its bytes, and threads may share it") {
    std::mt19937 random(5);
    const Volume volume = random_volume(random, {test_box, {4, 3, 4}}, true, true);
    const auto set = ProbeSet::load(write_probe_file(level_of({volume})));
    REQUIRE(set);
    std::vector<Vec3> points(2000);
    for (Vec3& point : points) point = point_in(random, test_box);
    std::vector<RadianceSh> mine(points.size()), theirs(points.size());
    std::thread other([&] { set->sample(points, theirs); });
    set_of({volume}).sample(points, mine);
    const RadianceSh meanwhile = set->sample(points[0]);
    other.join();
    CHECK((mine == theirs && meanwhile == mine[0]));

    const auto plain = ProbeSet::load(write_probe_file(level_of({volume})), {.leak_guard = false});
    REQUIRE(plain);
    CHECK((set->volume(0).guarded && !plain->volume(0).guarded));
}
