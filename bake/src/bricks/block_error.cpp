#include "bricks/block_error.hpp"

namespace libprobe::bake {
namespace {

/// Of a squared miss, over its mean: sqrt(2 / 3), as grey noise has about three degrees of freedom.
constexpr float miss_deviation = 0.82f;
/// Of a probe's variance, that is left in a trilinear mean of eight: (2/3)^3 on average.
constexpr float interpolated_variance = 0.3f;
/// Away from floors three times the error is allowed, and a brick's gain counts for a sixteenth: few things fly.
constexpr float away_from_floors = 3, minor_share = 1.0f / 16;

/// In cubic metres. One probe counts for no more than the first, so that a plain cannot outvote a hut. Past the second,
/// a block is no more urgent for being large.
constexpr float most_say = 1, most_urgent_volume = 32;
/// Light that is this far off is plainly wrong, and no more urgent for being worse.
constexpr float most_urgent_error = 0.2f;
/// Open ground comes after rooms, where light changes more between the places that are validated.
constexpr float open_air_urgency = 0.02f;

BlockError error_of_source(std::span<const ValidationProbe> probes, std::uint32_t source, float room, float probe_error,
                           float significance) {
    BlockError found;
    for (const bool is_major : {true, false}) {
        float say = 0, misses = 0, variance = 0, volume = 0, urgency = 0, worst = 0;
        Vec3 worst_place;
        for (const ValidationProbe& probe : probes) {
            if (probe.source != source || is_major != (probe.is_standing != 0 && probe.visibility > 0)) continue;
            // Probes of a fixed number of samples state no error, and are as noisy as a validation probe beside them.
            const float of_probes = interpolated_variance * std::pow(probe_error > 0 ? probe_error : probe.noise, 2.0f);
            const float own_say = std::min(probe.volume, most_say), miss = probe.miss - of_probes;
            say += own_say;
            misses += own_say * miss;
            variance += std::pow(own_say * miss_deviation * (probe.noise * probe.noise + of_probes), 2.0f);
            volume += probe.volume;
            urgency += own_say * std::min(miss, most_urgent_error * most_urgent_error) *
                       (open_air_urgency + probe.enclosure * probe.enclosure) *
                       (probe.visibility > 0 ? probe.visibility : 1);
            if (miss > worst) worst = miss, worst_place = probe.position;
        }
        misses -= significance * std::sqrt(variance);
        if (!(misses > 0)) continue;
        const float error = std::sqrt(misses / std::max(say, room));
        found.gain +=
            (is_major ? 1 : minor_share) * std::min(volume, most_urgent_volume) * std::max(0.0f, urgency) / say;
        if (const float counted = is_major ? error : error / away_from_floors; counted > found.error)
            found.error = counted, found.worst = worst_place;
    }
    return found;
}

}  // namespace

BlockError block_error(std::span<const ValidationProbe> probes, float room, const ErrorScale& scale, float probe_error,
                       float significance) {
    BySource<BlockError> errors;
    for (std::uint32_t source = 0; source < scale.sources; ++source)
        errors[source] = error_of_source(probes, source, room, probe_error, significance);
    return {
        static_cast<float>(std::sqrt(scale.pooled([&](std::uint32_t s) { return errors[s].error * errors[s].error; }))),
        static_cast<float>(scale.pooled([&](std::uint32_t s) { return errors[s].gain; })),
        std::ranges::max(std::span(errors).first(scale.sources), {}, &BlockError::error).worst};
}

}  // namespace libprobe::bake
