#include "lightmaps/texel_light.hpp"

#include "math/sampler.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;

TEST_CASE("a packed estimate keeps light of any scale to half of its last bit") {
    for (std::uint64_t i = 0; i < 256; ++i) {
        const auto number = [&](std::uint64_t k) { return std::exp2(200 * unit_float(mix_seed(i, k)) - 100); };
        const TexelEstimate estimate{{number(0), number(1), 0}, number(2)};
        const auto [lux, variance] = PackedEstimate(estimate).unpacked();
        REQUIRE_THAT(lux.r, WithinRel(estimate.lux.r, 0x1p-11f));
        REQUIRE_THAT(lux.g, WithinRel(estimate.lux.g, 0x1p-11f));
        REQUIRE(lux.b == 0);
        REQUIRE_THAT(variance, WithinRel(estimate.variance, 0x1p-3f));
    }
}
