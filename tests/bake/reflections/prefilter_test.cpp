#include "reflections/prefilter.hpp"

#include "bake/reflections/fixtures.hpp"
#include "core/ggx.hpp"

namespace {

/// The prefilter's weight for light at `cosine` from the lobe's axis, up to a constant.
double lobe_weight(double cosine, float alpha) {
    const auto cos_half = static_cast<float>(std::sqrt((1 + cosine) / 2));
    const auto sin_half = static_cast<float>(std::sqrt(std::max(0.0, 1 - cosine) / 2));
    return cosine > 0 ? ggx_distribution({sin_half, 0, cos_half}, alpha) * cosine : 0;
}

double lobe_integral(float alpha) {
    constexpr int steps = 4000;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        const double angle = pi / 2 * (i + 0.5) / steps;
        sum += lobe_weight(std::cos(angle), alpha) * 2 * pi * std::sin(angle) * pi / 2 / steps;
    }
    return sum;
}

}  // namespace

TEST_CASE("one bright texel becomes the GGX lobe and keeps its energy, at a face's centre, edge or corner") {
    const CubeGrid grid{128};
    const CubeTexel sun = GENERATE(CubeTexel{0, 63, 70}, CubeTexel{3, 0, 40}, CubeTexel{4, 127, 127});
    std::vector<Rgb> mirror(grid.texels());
    mirror[grid.index(sun)].g = 1 / grid.solid_angle(sun);
    std::vector<float> roughnesses;
    for (int level = 1; level < 5; ++level) roughnesses.push_back(roughness_of_level(level, 5));
    CubePrefilter prefilter(grid, mirror, roughnesses);
    ThreadScheduler scheduler(1);
    prefilter.stages().run(scheduler);

    for (int level = 1; level < 5; ++level) {
        CAPTURE(sun.face, level);
        const CubeGrid small{grid.size >> level};
        const float alpha = roughnesses[level - 1] * roughnesses[level - 1];
        const double integral = lobe_integral(alpha), peak = lobe_weight(1, alpha) / integral;
        double flux = 0, worst = 0;
        for (std::size_t i = 0; i < small.texels(); ++i) {
            const double value = prefilter.radiance(level, i).g;
            const double exact =
                lobe_weight(dot(small.direction(small.texel(i)), grid.direction(sun)), alpha) / integral;
            flux += value * small.solid_angle(small.texel(i));
            worst = std::max(worst, std::abs(value - exact) / (exact + peak / 1000));
        }
        CHECK_THAT(flux, WithinAbs(1, 0.015));
        CHECK(worst < 0.02);
    }
}

TEST_CASE("a reflection's level and its roughness are inverse, down to 8 x 8") {
    const ReflectionProbe probe{.resolution = GENERATE(16u, 256u, 2048u)};
    CHECK(probe.grid(probe.levels() - 1).size == 8);
    for (int level = 0; level < probe.levels(); ++level) {
        CHECK_THAT(runtime::reflection_level(roughness_of_level(level, probe.levels()), probe.levels()),
                   WithinAbs(level, 1e-5));
        CHECK(probe.level_offset(level + 1) == probe.level_offset(level) + probe.grid(level).texels());
    }
}
