#pragma once

// How every receiver measures its error, joins its rounds, and knows when to stop.
//
// Stratified rays leave a variance only in the strata that an edge of light runs through. Of N strata, those are about
// sqrt(N), so the variance of the mean falls as N^(-3/2) (Mitchell, "Consequences of Stratified Sampling in Graphics",
// 1996). The weights of rounds and the rule to stop both follow from that.

#include <optional>
#include <span>

#include "lights/by_source.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {

/// A site's light has two parts, which differ too much in their noise to share a count of samples: what its rays run
/// into, and what samples of the lights bring.
enum Part : std::uint8_t { from_rays, from_lights };
template <class T>
using ByPart = std::array<T, 2>;

/// What errors are relative to.
struct ErrorScale {
    std::uint32_t sources = 1;
    BySource<float> darkest_lux{};  ///< Dimmer light is judged as if it were this bright.
    /// Set if the other sources are the suns of a time of day. Each is then judged with this sky, as it is shown.
    std::optional<std::uint32_t> day_sky;

    /// `lux` has each source's irradiance at a site.
    [[nodiscard]] Color shown(std::span<const Color> lux, std::uint32_t source) const {
        return day_sky && source != *day_sky ? lux[source] + lux[*day_sky] : lux[source];
    }

    /// In lux squared, summed over the channels.
    [[nodiscard]] double squared(std::span<const Color> lux, std::uint32_t source) const {
        return std::max(shown(lux, source).cast<double>().square().sum(), 3 * std::pow(double{darkest_lux[source]}, 2));
    }

    /// One figure for the squared errors `of(source)`: that of the worst source, or for a day the mean of its hours.
    template <class Of>
    [[nodiscard]] double pooled(const Of& of) const {
        double sum = 0, worst = -infinity;
        for (std::uint32_t source = 0; source < sources; ++source) {
            const double own = of(source);
            sum += own, worst = std::max(worst, own);
        }
        return day_sky ? sum / sources : worst;
    }

    /// The relative variance of a site, from `variance(source)` in lux squared.
    template <class Of>
    [[nodiscard]] double relative(std::span<const Color> lux, const Of& variance) const {
        return pooled([&](std::uint32_t source) {
            const double scale = squared(lux, source);
            return scale > 0 ? variance(source) / scale : 0;
        });
    }
};

/// The samples of one part so far.
struct Rounds {
    std::uint32_t samples = 0;
    float weight = 0;

    /// Returns the share of a new round in the mean. Its weight is the inverse of the variance to expect: by its size,
    /// and by a guide that has learnt from all the rays so far. A weight from its own spread would favour the rounds
    /// that missed light.
    float add(std::uint32_t count) {
        samples += count;
        const float own = static_cast<float>(count) * std::sqrt(static_cast<float>(samples));
        return own / (weight += own);
    }
};

/// The rule to stop: by what factor each part's samples must grow for the two variances to add up to `allowed`. Under
/// 1, it has enough. The fewest samples are spent when each part's share of the variance is its share of the samples.
[[nodiscard]] inline ByPart<double> growth_needed(const ByPart<double>& variance, const ByPart<double>& samples,
                                                  double allowed) {
    const auto claim = [&](Part part) {
        return variance[part] > 0 ? std::pow(variance[part] * samples[part] * std::sqrt(samples[part]), 0.4) : 0;
    };
    const ByPart<double> claims{claim(from_rays), claim(from_lights)};
    const auto growth = [&](Part part) {
        const double excess = variance[part] / allowed * (claims[0] + claims[1]) / claims[part];
        return claims[part] > 0 ? std::cbrt(excess * excess) : 0;
    };
    return {growth(from_rays), growth(from_lights)};
}

/// What a site gets that would need `wanted` samples, where only the error of many sites together counts. That is least
/// when one more sample takes off the same variance everywhere, which is so when the variance that is left grows in
/// proportion to the samples. Up to the `knee`, a site gets what it needs.
[[nodiscard]] inline double at_one_price(double wanted, double knee) {
    return knee > 0 && wanted > knee ? knee * std::pow(wanted / knee, 0.6) : wanted;
}

/// The size of the next round of a part that has `had` samples and needs `wanted`. Short rounds give the guide time to
/// learn, and very short ones are not worth a guide.
[[nodiscard]] inline double next_round(double had, double wanted) {
    constexpr double least_growth = 0.3, most_growth = 3;
    return wanted > had ? std::clamp(wanted - had, least_growth * had, most_growth * had) : 0;
}

}  // namespace libprobe::bake
