#include "math/sampling.hpp"

#include <set>

#include "guiding/bright_patches.hpp"
#include "math/sampler.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;

TEST_CASE("256 Sobol points fill every grid of 256 cells, in every pair of dimensions") {
    for (const std::uint32_t dimension : {0U, 1U, 40U}) {
        for (int columns = 1; columns <= 256; columns *= 2) {
            std::set<int> cells;
            for (std::uint32_t i = 0; i < 256; ++i) {
                Sampler sampler(9, i);
                sampler.seek(dimension);
                const Vector2 u = sampler.next_2d();
                cells.insert(static_cast<int>(u.y() * 256 / columns) * columns + static_cast<int>(u.x() * columns));
            }
            CHECK(cells.size() == 256);
        }
    }
}

TEST_CASE("directions have the densities that their samplers claim") {
    // Chi-square over 8 bands of height and 8 sectors, which `cell` makes equally likely. With 63 degrees of freedom,
    // 125 is passed by chance once in 200,000. Each point has its own sequence, so that they are independent.
    const auto chi_square = [](const auto& sample, const auto& height_share) {
        constexpr int count = 32000;
        std::array<int, 64> cells{};
        float worst_length = 0;
        for (int i = 0; i < count; ++i) {
            const Vector3 w = sample(Sampler(i, 0).next_2d());
            worst_length = std::max(worst_length, std::abs(w.norm() - 1));
            const int band = std::clamp(static_cast<int>(8 * height_share(w.z())), 0, 7);
            ++cells[8 * band + std::min(7, static_cast<int>(4 * (std::atan2(w.y(), w.x()) / pi + 1)))];
        }
        CHECK(worst_length < 1e-5f);
        double sum = 0;
        for (const int hits : cells) sum += std::pow(hits - count / 64.0, 2) / (count / 64.0);
        return sum;
    };
    CHECK(chi_square(sample_sphere, [](float z) { return (z + 1) / 2; }) < 125);
    CHECK(chi_square(sample_cosine, [](float z) { return z * z; }) < 125);
    CHECK(chi_square([](const Vector2& u) { return sample_cone(u, 0.3f); }, [](float z) { return (1 - z) / 0.3f; }) <
          125);
}

TEST_CASE("the density of directions toward a patch integrates to 1, from outside it and from inside") {
    const Patch patch{{Vector3(-1, 0.5f, -2), Vector3(2, 1.5f, 1)}};
    const Vector3 origin(0, GENERATE(0.0f, 1.0f), 0);
    constexpr std::uint32_t count = 1 << 16;
    double sum = 0, squares = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const double value = 4 * pi * patch.density(origin, sample_sphere(Sampler(1, i).next_2d()));
        sum += value / count, squares += value * value / count;
    }
    CHECK_THAT(sum, WithinAbs(1, 4 * std::sqrt((squares - 1) / count)));
}
