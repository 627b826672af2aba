#pragma once

#include <deque>

#include "core/band2.hpp"
#include "gather/gather.hpp"
#include "gather/quality.hpp"

namespace libprobe::bake {

/// Bands 0 and 1 are the moments times 4 Y0 and 4 Y1, and probe_error() weighs band 1 by 4 / 9, which leaves the
/// moments a weight of 4 / 9 (Y1 / Y0)^2.
inline constexpr float probe_direction_weight = 4.0f / 3;

/// The mean irradiance, and its moments along y, z and x.
extern const Basis probe_basis;
/// The same, with band 2 as its extra moments.
extern const Basis band2_probe_basis;

[[nodiscard]] inline const Basis& probe_basis_for(const Settings& settings) {
    return settings.band2 ? band2_probe_basis : probe_basis;
}

/// The light of one source at one point.
struct TracedProbe {
    ProbeLight sh;    ///< Band 2 is 0 unless it was gathered.
    float error = 0;  ///< Estimated, of its own rays alone.
    /// The squares of the probe_error() that the cache brings, if it has its `errors`. Each is unbiased, and so may
    /// come out negative.
    float cache_noise = 0, cache_bias = 0;
    std::uint32_t paths = 0;  ///< These two are shared by all sources.
    std::uint64_t rays = 0;
};

/// The mean irradiance over all normals.
[[nodiscard]] inline Color mean_irradiance(const RadianceSh& sh) {
    return pi * sh_y0 * to_eigen(sh.c[0]);
}

/// Of a difference of two probes: the square of probe_error(), in lux squared and not yet relative.
[[nodiscard]] inline double squared_lux(const RadianceSh& difference) {
    double sum = 0;
    for (int i = 0; i < 4; ++i) sum += (i == 0 ? 1 : 4.0 / 9) * to_eigen(difference.c[i]).cast<double>().square().sum();
    return sum * (pi * sh_y0) * (pi * sh_y0);
}

/// Gathers light probes, one after another. Each learns from the nearest of the earlier ones that it sees: where to
/// send its rays, and how many it will need.
class ProbeGather {
public:
    /// So many probes that lie together are worth one ProbeGather.
    static constexpr std::size_t group_size = 64;

    /// `basis` is `probe_basis`, or that with extra moments.
    ProbeGather(const LitLevel& level, const ErrorScale& scale, const Basis& basis = probe_basis);
    ProbeGather(const ProbeGather&) = delete;
    ProbeGather& operator=(const ProbeGather&) = delete;

    void start(const Vector3& position, const Quality& quality, std::uint64_t seed);
    /// Takes up to `samples` more, and returns whether the probe is finished. The result is the same however they are
    /// cut.
    bool advance(std::uint32_t samples);
    void run(const Vector3& position, const Quality& quality, std::uint64_t seed);

    // These are for a probe that is finished.

    [[nodiscard]] TracedProbe result(std::uint32_t source = 0) const;
    [[nodiscard]] ExtraMoments extra_moments(std::uint32_t source = 0) const {
        return estimates_[source][from_rays].extra + estimates_[source][from_lights].extra;
    }
    /// The rays of all kinds that it would have taken to reach `quality`.
    [[nodiscard]] double rays_needed(const Quality& quality) const;
    /// Where its light comes from, for so many rays.
    [[nodiscard]] const DirectionGuide& guide(std::uint32_t rays);
    /// The mean radiance that its errors are relative to, in cd/m^2.
    [[nodiscard]] float radiance_scale(std::uint32_t source) const { return gather_.expected_radiance(source); }

private:
    /// How hard a probe's light is to gather.
    struct Difficulty {
        ByPart<double> variance{}, samples{};  ///< Relative.
        double contrast = 0;                   ///< The most radiance that a ray may bring, over the mean.
    };

    struct Neighbour {
        Vector3 position;
        std::vector<Color> lux;
        Difficulty difficulty;
        std::vector<GuideSample> training;
    };

    /// Of one whole path, as last measured.
    struct PathNoise {
        /// Over the mean radiance. It is never taken as less, so that the paths of an easy probe, whose noise
        /// stratification cancels, are neither thinned out nor multiplied.
        float deviation = 0.5f;
        float rays = 8;
    };

    /// A weighted mean of rounds.
    struct Estimate {
        Moments mean = Moments::Zero();
        double variance = 0;
        ExtraMoments extra = ExtraMoments::Zero();
    };

    void choose_neighbours();
    void look_around();
    [[nodiscard]] ByPart<double> first_samples() const;
    [[nodiscard]] Difficulty difficulty() const;
    [[nodiscard]] ByPart<double> samples_wanted(const Difficulty& difficulty, const Quality& quality) const;
    void plan_rounds();
    bool start_round();
    void finish_round();
    void adapt_paths();
    void remember();

    Gather gather_;
    ErrorScale scale_;
    const Basis& basis_;
    std::deque<Neighbour> earlier_;
    DirectionGuide guide_;
    std::optional<PatchGuide> patches_;  ///< Only for whole paths. Neighbours hand it on.
    PathNoise path_noise_;

    // Of the probe under way.
    Origin origin_;
    Quality quality_;
    std::uint64_t seed_ = 0, first_ray_ = 0;
    std::vector<const Neighbour*> neighbours_;
    std::vector<GuideSample> trials_, training_;
    ByPart<std::uint32_t> planned_{};
    std::optional<Round> round_;
    ByPart<Rounds> rounds_;
    BySource<ByPart<Estimate>> estimates_;
    BySource<std::array<Moments, 2>> cache_errors_;
    BySource<Color> lux_;
    BySource<float> peaks_{};
};

/// One probe by itself, from whole paths. A pure function of its arguments.
[[nodiscard]] TracedProbe trace_probe(const Tracer& tracer, const Vector3& position, const Quality& quality,
                                      std::uint64_t seed);

}  // namespace libprobe::bake
