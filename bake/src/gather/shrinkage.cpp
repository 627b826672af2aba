#include "gather/shrinkage.hpp"

#include <algorithm>
#include <utility>

namespace libprobe::bake {

void shrink(std::span<const Residual> group, std::span<float> shares) {
    // A site more than two standard deviations from its prediction is a detail, and moves by a limited step (Efron and
    // Morris, "Limiting the Risk of Bayes and Empirical Bayes Estimators", 1972). Past three, it says no more of the
    // others.
    constexpr float detail = 2 * 2, outlier = 3 * 3;
    const auto count = static_cast<float>(group.size());
    float own = 0, noise = 0, squared = 0;
    for (const Residual& site : group)
        own += site.own_variance / count, noise += (site.own_variance + site.other_variance) / count;
    // An outlier is first judged by the noise alone, and then by what the whole group has proved to miss.
    for (int pass = 0; pass < 2; ++pass) {
        const float usual = std::max(noise, std::exchange(squared, 0.0f));
        for (const Residual& site : group)
            squared +=
                std::min(site.squared, outlier * std::max(usual, site.own_variance + site.other_variance)) / count;
    }
    const float missed = std::max(0.0f, squared - noise);

    for (std::size_t i = 0; i < group.size(); ++i) {
        const Residual& site = group[i];
        // The group's variance, or else the sites that met a rare bright ray would lose it, and all would be too dark.
        const float variance = std::min(own, detail * site.own_variance);
        const float expected = variance + std::max(noise - own, site.other_variance / detail) + missed;
        shares[i] = variance > 0 && expected < 1e30f ? variance / expected : 0;
        if (const float limit = detail * std::max(expected, site.own_variance); site.squared > limit)
            shares[i] *= limit / site.squared;
    }
}

}  // namespace libprobe::bake
