#pragma once

// The final gather, which light probes, texels and the cells of the cache share. docs/gather.md explains it.

#include "gather/estimate.hpp"
#include "guiding/direction_guide.hpp"
#include "trace/path.hpp"

namespace libprobe::bake {

/// A row for each function of a Basis, and a column for each channel. The first row is the irradiance, in lux.
using Moments = Eigen::Matrix<double, 4, 3>;

/// The same for functions of the direction that take no part in the estimate of error.
using ExtraMoments = Eigen::Matrix<double, 6, 3>;

/// What a receiver keeps of the light.
struct Basis {
    /// What one lux from `direction` adds to each coefficient. The first is 1. `is_point` marks a lamp with no area.
    Eigen::Vector4f (*at)(const Vector3& direction, const Vector3& normal, bool is_point);
    /// What the other three count for in the squared error. Unless it is 0, they are the direction's coordinates.
    float direction_weight = 0;
    /// Null, or what one lux from `direction` adds to each of the ExtraMoments.
    Eigen::Vector<float, 6> (*extra_at)(const Vector3& direction) = nullptr;
};
/// The irradiance alone.
extern const Basis irradiance_basis;

/// A point from which a site looks.
struct Origin {
    Vector3 position;
    Vector3 normal = Vector3::Zero();  ///< Zero for a probe.
    /// Rays that a smooth `normal` faces, but the flat triangle does not, start from `lifted`.
    Vector3 face_normal = normal, lifted = position;
    float share = 1;  ///< Of the site. Its origins' add up to 1.

    [[nodiscard]] const Vector3& toward(const Vector3& direction) const {
        return direction.dot(face_normal) >= 0 ? position : lifted;
    }
};

/// A place that takes in light: the mean over its origins, or over a disc of `radius` around its only one.
struct GatherSite {
    std::span<const Origin> origins;
    const Basis* basis = &irradiance_basis;
    LightChoice lights = &Lights::for_probes;  ///< Those whose direct light it takes.
    float radius = 0;
};

/// One set of stratified samples. It is unbiased, whatever its guide has learnt from the rounds before.
struct Round {
    Part part = from_rays;
    std::uint32_t count = 0;
    std::uint64_t seed = 0;
    const DirectionGuide* guide = nullptr;
    /// Sites that are filtered together can be stratified together too: they take one `strata` seed, and each its own
    /// `shift` in [0, 1), by which its rays move within the strata.
    std::uint64_t strata = seed;
    float shift = 0;
    float pooled_sites = 1;  ///< Whose training samples will go into one guide.
};

/// What a round found of one source.
struct Gathered {
    Moments mean;
    double variance;  ///< In lux squared, summed over the channels.
    /// The cache's errors as the even and the odd rays saw them, in place of the three channels.
    std::array<Moments, 2> cache_errors;
    ExtraMoments extra;  ///< Only if the basis has any.

    [[nodiscard]] Color lux() const { return mean.row(0).cast<float>().transpose(); }
};

/// Takes one round after another.
class Gather {
public:
    /// `least_cell_distance` is as for a CacheReader.
    Gather(const LitLevel& level, const ErrorScale& scale, float least_cell_distance)
        : context(level, least_cell_distance), scale_(scale) {}

    /// The irradiance that the next sites are likely to have from each source. It tells which steps in the light are
    /// worth learning from, and which cells to be wary of.
    void expect(std::span<const Color> lux);
    /// The mean radiance that errors are then relative to, in cd/m^2.
    [[nodiscard]] float expected_radiance(std::uint32_t source) const { return radiance_scales_[source]; }

    /// The site's origins and the guide outlive the round.
    void start(const GatherSite& site, const Round& round);
    /// Takes up to `count` more samples, and returns whether the round is complete.
    bool advance(std::uint32_t count);
    void run(const GatherSite& site, const Round& round) {
        start(site, round);
        advance(round.count);
    }

    /// Of a complete round.
    [[nodiscard]] const Gathered& result(std::uint32_t source) const { return results_[source]; }
    /// The most radiance that one of its rays brought, in cd/m^2.
    [[nodiscard]] float peak(std::uint32_t source) const { return traces_[source].peak; }
    /// Whether the site has any lights to sample.
    [[nodiscard]] bool has_lights(LightChoice lights) const;

    /// Light samples come in this many independent scrambles, whose spread tells their variance.
    static constexpr std::uint32_t light_sequences = 4;
    /// The nearest count of light samples at which each scramble is a whole Sobol net.
    [[nodiscard]] static std::uint32_t whole_sequences(double samples);

    PathContext context;
    /// Rounds of rays add to these, and whoever wants them takes them.
    std::vector<GuideSample> training;
    std::vector<CellRead> reads;  ///< As PathLight::reads, each in lux for a lux of its cell.

private:
    /// A ray on its way.
    struct Launch {
        Departure from;
        Vector3 direction;
        float weight;  ///< The lux that a radiance of 1 would give, were it the only ray. 0 below the horizon.
        float share;   ///< Of the sphere, that it stands for.
    };

    /// What a round of rays keeps of one source, from ray to ray.
    struct Trace {
        std::array<Eigen::Array3d, 2> last_lux;
        float last_radiance, peak;
        std::array<double, 2> squared_steps;  ///< From each ray to the next, and to the one after.
    };

    [[nodiscard]] Origin origin_at(const Vector2& u) const;
    [[nodiscard]] Launch launch(std::uint32_t index, Ray& ray) const;
    void cast_rays(std::uint32_t count);
    void add_ray(const Launch& launch, const Arrival* arrival);
    void learn(const Launch& launch, float distance, float step);
    void add_light_sample();
    void finish();

    ErrorScale scale_;
    BySource<float> radiance_scales_{};

    GatherSite site_;
    Round round_;
    std::uint32_t next_ = 0;
    PathLight path_;
    BySource<Gathered> results_;
    BySource<Trace> traces_;
    BySource<std::array<Moments, light_sequences>> sequences_;
    std::vector<GuideSample> steps_;
    std::array<Vector3, 2> last_directions_;
    float last_distance_ = 0, last_share_ = 0;
};

}  // namespace libprobe::bake
