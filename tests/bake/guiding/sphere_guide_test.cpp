#include "guiding/sphere_guide.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;

TEST_CASE("sphere_to_square undoes sample_sphere") {
    for (std::uint32_t i = 0; i < 256; ++i) {
        const Vector2 u = Sampler(3, i).next_2d();
        CHECK((sphere_to_square(sample_sphere(u)) - u).norm() < 1e-4f);
    }
}

TEST_CASE("a guide's rays crowd toward its weight, run along one curve, and have weights that undo it") {
    const Vector3 bright = Vector3(1, -2, 0.5f).normalized();
    SphereGuide guide(6);
    guide.add(bright, 5, 1000);
    guide.finish(1);

    constexpr std::uint32_t rays = 1 << 14;
    constexpr float cap_cosine = 0.95f;
    double cap_share = 0, in_cap = 0;
    float longest_step = 0;
    Vector3 last;
    for (std::uint32_t i = 0, cursor = 0; i < rays; ++i) {
        const auto [direction, weight] = guide.choose(i, rays, 7, cursor);
        if (direction.dot(bright) > cap_cosine) cap_share += weight / rays, in_cap += 1.0 / rays;
        if (i > 0) longest_step = std::max(longest_step, (direction - last).norm());
        last = direction;
    }
    CHECK(in_cap > 0.5);
    // Only the strata on the cap's rim, about 50 of the 110 outside the crowd, add noise: 4 sigma is under 10%.
    CHECK_THAT(cap_share, WithinRel((1.0 - cap_cosine) / 2, 0.1));
    CHECK(longest_step < 0.3f);
    CHECK(guide.density(bright) > 100 * guide.density(-bright));
}
