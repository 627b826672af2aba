#include "guiding/direction_guide.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "support/catch.hpp"
#include "trace/vertex.hpp"

using namespace libprobe;
using namespace libprobe::bake;

TEST_CASE("sphere_to_square undoes sample_sphere") {
    for (std::uint32_t i = 0; i < 256; ++i) {
        const Vector2 u = Sampler(3, i).next_2d();
        CHECK((sphere_to_square(sample_sphere(u)) - u).norm() < 1e-4f);
    }
}

TEST_CASE("a guide's rays crowd toward its samples, run along one curve, and have densities that undo it") {
    const Vector3 bright = Vector3(1, -2, 0.5f).normalized();
    constexpr std::uint32_t rays = 1 << 14;
    const std::array samples{GuideSample{.point = to_vec3(4 * bright), .width = 0.2f, .variance = 1000}};
    DirectionGuide guide;
    guide.train({.centre = Vector3::Zero(), .rays = rays}, std::array{DirectionGuide::Lesson{samples}});
    REQUIRE(guide.is_trained());

    constexpr float cap_cosine = 0.95f, cap = (1 - cap_cosine) / 2;
    double cap_share = 0, in_cap = 0;
    float longest_step = 0;
    Vector3 last;
    for (std::uint32_t i = 0; i < rays; ++i) {
        const std::uint64_t hash = mix_seed(7, i);
        const auto [direction, density] = guide.choose((i + double{unit_float(hash)}) / rays, hash);
        if (direction.dot(bright) > cap_cosine) cap_share += uniform_density / density / rays, in_cap += 1.0 / rays;
        if (i > 0) longest_step = std::max(longest_step, (direction - last).norm());
        last = direction;
    }
    CHECK(in_cap > 5 * cap);
    // Only the 70 strata on the cap's rim add noise, each 1 / 300 of the cap: 4 sigma is under 5%.
    CHECK_THAT(cap_share, WithinRel(double{cap}, 0.05));
    CHECK(longest_step < 0.3f);
}

TEST_CASE("training samples that are thinned out keep their variance on average") {
    std::vector<GuideSample> all(400);
    double total = 0;
    for (std::size_t i = 0; i < all.size(); ++i) total += all[i].variance = std::pow(unit_float(mix_seed(1, i)), 4.0f);
    // The mean is over an even spread of the one random number, so it is a quadrature, and off by one sample's step.
    constexpr int draws = 256;
    double kept = 0;
    for (int draw = 0; draw < draws; ++draw) {
        std::vector<GuideSample> some = all;
        thin_out(some, 40, (draw + 0.5f) / draws);
        REQUIRE(some.size() <= 41);
        for (const GuideSample& sample : some) kept += sample.variance / draws;
    }
    CHECK_THAT(kept, WithinRel(total, 0.01));
}
