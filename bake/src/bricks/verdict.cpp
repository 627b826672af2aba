#include "bricks/verdict.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// A brick that is made for noise alone brings eight more chances of another, so that must be rarer than one in eight.
/// A block's misses count from this many standard deviations over what noise gives.
constexpr float significance = 2;
/// Of a squared miss, over its mean: sqrt(2 / 3), as grey noise has about three degrees of freedom.
constexpr float miss_deviation = 0.82f;
/// Of a probe's variance, that is left in a trilinear mean of eight: (2/3)^3 on average.
constexpr float interpolated_variance = 0.3f;
/// Of the bright places. A leak into a black space counts against this, since sealed voids are many and seldom seen.
constexpr float black_scale = 0.03f;
constexpr float away_from_floors = 3, minor_share = 1.0f / 16;

/// In cubic metres. One witness counts for no more than the first, so that a plain cannot outvote a hut. Less than the
/// second is a sliver, which needs a greater error. Past the third, a block is no more urgent for being large.
constexpr float most_say = 1, least_room = 2, most_urgent_volume = 32;
/// Light that is this far off is plainly wrong, and no more urgent for being worse.
constexpr float most_urgent_error = 0.2f;
constexpr float open_air_urgency = 0.02f;

bool is_black(const Witness& witness) {
    return witness.light.c[0] == Rgb{};
}

/// The squared miss that noise alone gives on average.
float variance_at(const Witness& witness, const ErrorScale& scale) {
    // Probes of a fixed number of samples state no error, and are as noisy as a witness beside them.
    const float of_probes = scale.probe_error > 0 ? scale.probe_error : witness.noise;
    return witness.noise * witness.noise + interpolated_variance * of_probes * of_probes;
}

/// Light that is barely over `darkest_lux` is the least likely to be seen, and the dearest to trace.
float visibility(const Witness& witness, const ErrorScale& scale) {
    constexpr float half_seen = 4;
    const float lux = pi * sh_y0 * mean(to_eigen(witness.light.c[0]));
    return lux > 0 ? lux / (lux + half_seen * scale.darkest_lux) : 1;
}

}  // namespace

float squared_miss(const Witness& witness, const RadianceSh& interpolated, const ErrorScale& scale) {
    const double lux = is_black(witness) ? black_scale * scale.bright_lux : scale.darkest_lux;
    const double truth = to_eigen(witness.light.c[0]).cast<double>().matrix().squaredNorm();
    const double against = std::max(truth, 3 * std::pow(lux / (pi * sh_y0), 2));
    double squares = 0;
    for (int i = 0; i < 4; ++i) {
        const Color difference = to_eigen(interpolated.c[i]) - to_eigen(witness.light.c[i]);
        squares += (i == 0 ? 1 : 4.0 / 9) * difference.cast<double>().matrix().squaredNorm();
    }
    return static_cast<float>(std::min(1.0, (squares > 0 ? squares / against : 0) - variance_at(witness, scale)));
}

Verdict judge(std::span<const Witness> witnesses, float volume, const ErrorScale& scale) {
    Verdict verdict;
    for (const bool is_major : {true, false}) {
        float say = 0, misses = 0, doubt = 0, room = 0, urgency = 0, worst = 0;
        Vec3 worst_place;
        for (const Witness& witness : witnesses) {
            if (is_major != (witness.is_standing != 0 && !is_black(witness))) continue;
            const float own_say = std::min(witness.volume, most_say);
            say += own_say;
            misses += own_say * witness.miss;
            doubt += std::pow(own_say * miss_deviation * variance_at(witness, scale), 2.0f);
            room += witness.volume;
            urgency += own_say * std::min(witness.miss, most_urgent_error * most_urgent_error) *
                       (open_air_urgency + witness.enclosure * witness.enclosure) * visibility(witness, scale);
            if (witness.miss > worst) worst = witness.miss, worst_place = witness.position;
        }
        misses -= significance * std::sqrt(doubt);
        if (!(misses > 0)) continue;
        const float error = std::sqrt(misses / std::max(say, std::min(volume / 2, least_room)));
        verdict.gain +=
            (is_major ? 1 : minor_share) * std::min(room, most_urgent_volume) * std::max(0.0f, urgency) / say;
        if (const float counted = is_major ? error : error / away_from_floors; counted > verdict.error)
            verdict.error = counted, verdict.worst = worst_place;
    }
    return verdict;
}

}  // namespace libprobe::bake
