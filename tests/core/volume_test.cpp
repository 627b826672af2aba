#include <numeric>

#include "core/random_volume.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("a word decodes to its brightness times the sum of three rows") {
    Codebooks codebooks;
    codebooks.brightness[7] = 10;
    codebooks.patterns[0][1].words[0] = 512U << 21;                              // Coefficient 0 is 1.
    codebooks.patterns[1][2].words[0] = static_cast<std::uint32_t>(-256) << 21;  // Less a half.
    codebooks.patterns[1][2].words[1] = 128U << 10;                              // Coefficient 5 is a quarter.
    codebooks.patterns[2][3].words[3] = static_cast<std::uint32_t>(-256);        // Coefficient 11 is -1.

    const auto decoded = std::bit_cast<Coefficients>(unpack_probe(0x03020107, codebooks));
    const Coefficients expected{5, 0, 0, 0, 0, 2.5f, 0, 0, 0, 0, 0, -10};
    for (std::size_t i = 0; i < 12; ++i) CHECK_THAT(decoded[i], WithinAbs(expected[i], 10 * 0x1p-10));  // Half a step.
    CHECK(unpack_probe(0x03020100, codebooks) == RadianceSh{});
}

TEST_CASE("a reach is a chain of intersections and unions, with a fade") {
    const ReachPlane right{{40, 0, 0}, 0}, below_half{{0, -40, 0}, 80};
    const ReachPlane not_right{{-40, 0, 0}, 0}, not_below{{0, 40, 0}, -80, true};
    Reach both = Reach::everywhere(), either = Reach::everywhere();
    both.planes[2] = right.pack();
    both.planes[3] = below_half.pack();
    either.planes[2] = not_right.pack();
    either.planes[3] = not_below.pack();

    const float x = GENERATE(-0.5f, 0.5f), y = GENERATE(0.0f, 0.9f);
    CHECK(both.at({x, y, 0}, 0.2f) == (x > 0 && y < 0.5f));
    CHECK(either.at({x, y, 0}, 0.2f) == (x > 0 || y < 0.5f));
    CHECK(both.at({0, 0, 0}, 0.2f) == 0.25f);
    CHECK(Reach::everywhere().at({x, y, 1}, 0.2f) == 1);
    CHECK(Reach::nowhere().at({x, y, 1}, 0.2f) == 0);
}

TEST_CASE("plain weights reproduce the position, clamped to the grid") {
    std::mt19937 random(1);
    const Volume volume = uniform_volume({{{-1, 2, 3}, {2, 4, 3.5f}}, {4, 3, 6}}, 1);
    for (int i = 0; i < 200; ++i) {
        const Vec3 point = point_in(random, volume.layout.grid.bounds, 0.5f);
        const ProbeWeights blend = probe_weights(volume.layout, point);
        for (int axis = 0; axis < 3; ++axis) {
            float mean = 0;
            for (std::size_t k = 0; k < blend.count; ++k)
                mean += blend.weights[k] * volume.layout.position(blend.probes[k])[axis];
            const Box& box = volume.layout.grid.bounds;
            REQUIRE_THAT(mean, WithinAbs(std::clamp(point[axis], box.min[axis], box.max[axis]), 1e-5));
        }
    }
}

TEST_CASE("guarded weights sum to 1, and agree on the two sides of a cell's face") {
    std::mt19937 random(2);
    const Volume volume = random_volume(random, {{{0, 0, 0}, {4, 4, 4}}, {5, 5, 5}}, false, true);
    int with_extras = 0;
    for (int i = 0; i < 1000; ++i) {
        Vec3 low = point_in(random, volume.layout.grid.bounds), high = low;
        const int axis = i % 3;
        high[axis] = static_cast<float>(1 + i / 3 % 3);
        low[axis] = std::nextafter(high[axis], 0.0f);
        const ProbeWeights blend = probe_weights(volume.layout, low);
        REQUIRE_THAT(std::accumulate(blend.weights.begin(), blend.weights.end(), 0.0), WithinAbs(1, 1e-5));
        REQUIRE(*std::min_element(blend.weights.begin(), blend.weights.end()) >= 0);
        REQUIRE(probe_error(sample_volume(volume, low), sample_volume(volume, high)) < 0.005f);
        with_extras += blend.count > 8;
    }
    CHECK(with_extras > 50);
}

TEST_CASE("the search for extra probes agrees with a scan") {
    std::mt19937 random(3);
    const auto probes = GENERATE(1U, 2U, 3U, 7U, 100U);
    const auto leak = random_leak_data(random, probes);
    for (std::uint32_t probe = 0; probe <= probes; ++probe) {
        const auto before = std::ranges::count_if(leak->extras, [&](const auto& e) { return e.place.probe < probe; });
        REQUIRE(leak->extras_from(probe) == static_cast<std::size_t>(before));
    }
}
