#pragma once

#include "bake/reflections/fixtures.hpp"
#include "brdf/bsdf.hpp"

namespace libprobe::test {

inline Vector3 at_cosine(float cosine, float azimuth = 0.7f) {
    const float sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// How far the samples of `bsdf` are from its pdf, in standard deviations of the chi-square.
template <class Bsdf>
double chi_square_sigmas(const Bsdf& bsdf, const Vector3& wo) {
    // Cells of equal solid angle, and a last one for absorbed samples.
    constexpr int rings = 12, sectors = 24, cells = rings * sectors, samples = 50'000, fine = 16;
    std::vector<double> observed(cells + 1), expected(cells + 1);
    Dice dice;
    for (int i = 0; i < samples; ++i) {
        const float lobe = dice.between(0, 1);
        int cell = cells;
        if (const auto sample = bsdf.sample(wo, lobe, dice.square())) {
            const float turn = std::atan2(sample->wi.y(), sample->wi.x()) / (2 * pi) + 1;
            cell = std::min(static_cast<int>(sample->wi.z() * rings), rings - 1) * sectors +
                   static_cast<int>(turn * sectors) % sectors;
        }
        ++observed[cell];
    }
    expected[cells] = samples;
    for (int z = 0; z < rings * fine; ++z) {
        for (int turn = 0; turn < sectors * fine; ++turn) {
            const Vector3 wi = at_cosine((z + 0.5f) / (rings * fine), 2 * pi * (turn + 0.5f) / (sectors * fine));
            const double count = bsdf.evaluate(wo, wi).pdf * 2.0 * pi * samples / (cells * fine * fine);
            expected[z / fine * sectors + turn / fine] += count;
            expected[cells] -= count;
        }
    }

    double chi_square = 0, freedom = 0, pooled_observed = 0, pooled_expected = 0;
    for (int cell = 0; cell <= cells; ++cell) {
        if (expected[cell] < 5) {
            pooled_observed += observed[cell], pooled_expected += expected[cell];
        } else {
            chi_square += std::pow(observed[cell] - expected[cell], 2) / expected[cell], ++freedom;
        }
    }
    chi_square += std::pow(pooled_observed - pooled_expected, 2) / std::max(pooled_expected, 5.0);
    // Wilson and Hilferty's normal approximation.
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(chi_square / freedom) - 1 + variance) / std::sqrt(variance);
}

}  // namespace libprobe::test
