// A probe is traced in rounds. A round holds several independently scrambled Sobol sequences, whose spread estimates
// its variance: the usual formula over single paths does not apply to stratified points. Between rounds the guides
// learn. Each round has fresh scrambles and is unbiased given those before, so sums and variances simply add up.

#include "trace/probe_estimator.hpp"

#include <bit>

#include "guiding/direction_guide.hpp"
#include "math/sampling.hpp"
#include "trace/path.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint32_t sequences = 4;
constexpr std::uint32_t pilot_round = 128, smallest_round = 256;

/// The square of the norm in probe_error().
double squared_probe_norm(const Eigen::Matrix<double, 4, 3>& sh) {
    return sh.row(0).squaredNorm() + 4.0 / 9 * sh.bottomRows<3>().squaredNorm();
}

/// The samples of one round, of which sample i belongs to sequence i % sequences.
struct RoundSums {
    std::array<ShSum, sequences> of_sequence;
    std::uint32_t size = 0;

    [[nodiscard]] Eigen::Matrix<double, 4, 3> mean() const {
        ShSum total;
        for (const ShSum& sum : of_sequence) total.c += sum.c;
        return total.c / size;
    }

    [[nodiscard]] double variance_of_mean() const {
        const Eigen::Matrix<double, 4, 3> centre = mean();
        double sum = 0;
        for (std::uint32_t k = 0; k < sequences; ++k) {
            const std::uint32_t count = (size + sequences - 1 - k) / sequences;
            sum += squared_probe_norm(of_sequence[k].c - count * centre);
        }
        return sum * sequences / (sequences - 1) / size / size;
    }
};

/// The mean of the rounds so far, each weighted by its size.
class RoundAverage {
public:
    void add(double size, const Eigen::Matrix<double, 4, 3>& mean, double variance) {
        rounds_.push_back({size, mean});
        size_ += size;
        sum_.c += size * mean;
        variance_within_ += size * size * variance;
    }

    [[nodiscard]] Eigen::Matrix<double, 4, 3> mean() const { return sum_.c / size_; }

    /// Rounds that differ far more than their sequences do show that some missed light which others found.
    [[nodiscard]] float error() const {
        double variance_between = 0;
        for (const auto& [size, round_mean] : rounds_)
            variance_between += size * size * squared_probe_norm(round_mean - mean());
        const double variance = variance_between > 3 * variance_within_ ? variance_between : variance_within_;
        return variance > 0 ? static_cast<float>(std::sqrt(variance) / sum_.c.row(0).norm()) : 0;
    }

private:
    std::vector<std::pair<double, Eigen::Matrix<double, 4, 3>>> rounds_;
    double size_ = 0, variance_within_ = 0;
    ShSum sum_;
};

}  // namespace

class ProbeEstimator::Rounds {
public:
    Rounds(const Tracer& tracer, const Vector3& position, const Quality& quality, std::uint64_t seed)
        : position_(position),
          quality_(quality),
          seed_(seed),
          patches_(tracer.patches(), position),
          context_{tracer, &patches_} {
        start_round(has_pilot() ? pilot_round : smallest_round);
    }

    bool advance(std::uint32_t paths) {
        for (; paths > 0 && paths_.size > 0; --paths) {
            add_sample();
            if (++next_sample_ == paths_.size) finish_round();
        }
        return paths_.size == 0;
    }

    [[nodiscard]] const TracedProbe& result() const { return probe_; }

private:
    /// The first round is unguided. One of its paths could outweigh all the guided ones after it, so where there are
    /// paths to spare it only trains the guides.
    [[nodiscard]] bool has_pilot() const { return quality_.max_samples >= 4 * smallest_round; }

    void start_round(std::uint32_t size) {
        size = std::min(size, quality_.max_samples - probe_.paths);
        paths_ = {.size = size};
        lights_ = {.size = (size + paths_per_light_sample_ - 1) / paths_per_light_sample_};
        next_sample_ = 0;
        seed_ = mix_seed(seed_, 0);
    }

    void add_sample() {
        const std::uint32_t sequence = next_sample_ % sequences, index = next_sample_ / sequences;
        if (next_sample_ < lights_.size) {
            Sampler sampler(mix_seed(seed_, 1 + sequences + sequence), index);
            add_probe_light_sample(context_, position_, sampler, lights_.of_sequence[sequence]);
        }
        Sampler sampler(mix_seed(seed_, 1 + sequence), index);
        const auto first = directions_.choose(sampler.next_2d());
        directions_.record(first, add_probe_path(context_, {position_, first.direction}, first.weight, sampler,
                                                 paths_.of_sequence[sequence]));
    }

    void finish_round() {
        const double path_variance = paths_.variance_of_mean(), light_variance = lights_.variance_of_mean();
        const bool was_pilot = probe_.paths == 0 && has_pilot();
        total_.add(paths_.size, paths_.mean() + lights_.mean(), path_variance + light_variance);
        probe_.paths += paths_.size;
        probe_.rays = context_.rays;
        probe_.error = total_.error();
        for (int i = 0; i < 4; ++i) probe_.sh.c[i] = to_rgb(total_.mean().row(i).cast<float>().transpose().array());

        const double wanted = paths_wanted() - probe_.paths;
        if (wanted <= 0) return start_round(0);
        adapt(light_variance / (path_variance + light_variance));
        if (was_pilot) total_ = {};
        // Sobol points are at their best in powers of two. Doubling at most gives the guides time to learn.
        const double next = std::clamp<double>(1.2 * wanted, probe_.paths / 4.0, probe_.paths);
        start_round(std::max(smallest_round, std::bit_floor(static_cast<std::uint32_t>(next))));
    }

    [[nodiscard]] double mean_radiance() const { return total_.mean().row(0).mean() * sh_y0; }

    [[nodiscard]] double paths_wanted() const {
        if (quality_.error <= 0) return quality_.max_samples;
        const double for_noise = probe_.paths * std::pow(probe_.error / quality_.error, 2);
        return std::min<double>(quality_.max_samples,
                                std::max({for_noise, paths_to_trust_darkness(), 2.0 * smallest_round + pilot_round}));
    }

    /// Sequences that have all missed a rare bright path agree, and look converged. But N paths can have missed only
    /// what has a chance of about 2 / N or less, and such a path brings about the radiance B of the scene's lit
    /// surfaces or its sky. So the light that may be missing, 2 B / N, has to be within the error too. The limit is
    /// what a black probe costs: it finds an opening that one path in 256 / error gets through.
    [[nodiscard]] double paths_to_trust_darkness() const {
        const double bright = context_.tracer.bright_radiance();
        constexpr double usual_rays_per_path = 8;  // Longer paths have more chances each to find the opening.
        const double limit = 256 * std::min(1.0, usual_rays_per_path * probe_.paths / probe_.rays);
        return (2 * bright < limit * mean_radiance() ? 2 * bright / mean_radiance() : limit) / quality_.error;
    }

    void adapt(double light_share_of_variance) {
        directions_.adapt();
        const float rays_per_path = static_cast<float>(probe_.rays) / probe_.paths;
        if (!(mean_radiance() > 0)) {  // All dark so far: look for the bright patches as a dim probe would.
            if (const float bright = context_.tracer.bright_radiance(); bright > 0)
                patches_.adapt(bright / 64, rays_per_path);
            return;
        }
        // Paths of radiance variance V give the squared probe error (1 + 4/3) V / (N L^2). The floor keeps the paths
        // of an easy probe, whose noise stratification cancels, from being thinned out or multiplied.
        const double relative = std::max(0.5, probe_.error * std::sqrt(probe_.paths * 3.0 / 7));
        const auto deviation = static_cast<float>(mean_radiance() * relative);
        patches_.adapt(deviation, rays_per_path);
        context_.faint = 0.3f * deviation;

        // A light sample costs about a tenth of a path, and deserves about that share of the variance.
        if (light_share_of_variance < 0.05) paths_per_light_sample_ = std::min(8U, 2 * paths_per_light_sample_);
        if (light_share_of_variance > 0.25) paths_per_light_sample_ = std::max(1U, paths_per_light_sample_ / 4);
    }

    Vector3 position_;
    Quality quality_;
    std::uint64_t seed_;
    PatchGuide patches_;
    DirectionGuide directions_;
    PathContext context_;
    std::uint32_t paths_per_light_sample_ = 1;

    RoundSums paths_, lights_;  ///< Of the round under way, which is empty once the probe is finished.
    std::uint32_t next_sample_ = 0;

    RoundAverage total_;
    TracedProbe probe_;
};

ProbeEstimator::ProbeEstimator(const Tracer& tracer, const Vector3& position, const Quality& quality,
                               std::uint64_t seed)
    : rounds_(std::make_unique<Rounds>(tracer, position, quality, seed)) {}

ProbeEstimator::~ProbeEstimator() = default;

bool ProbeEstimator::advance(std::uint32_t paths) {
    return rounds_->advance(paths);
}

const TracedProbe& ProbeEstimator::result() const {
    return rounds_->result();
}

TracedProbe trace_probe(const Tracer& tracer, const Vector3& position, const Quality& quality, std::uint64_t seed) {
    ProbeEstimator estimator(tracer, position, quality, seed);
    estimator.advance(quality.max_samples);
    return estimator.result();
}

}  // namespace libprobe::bake
