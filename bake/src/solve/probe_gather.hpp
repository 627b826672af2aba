#pragma once

#include "guiding/sphere_guide.hpp"
#include "solve/glimpses.hpp"
#include "trace/path.hpp"
#include "trace/probe_estimator.hpp"

namespace libprobe::bake {

struct GatherQuality {
    float error = 0;  ///< Of the probe's own noise.
    std::uint32_t max_rays = 0;
    float darkest_lux = 0;  ///< Errors are relative to this, where the light is less.
    std::uint32_t first_rays = 256;
};

struct GatheredProbe {
    TracedProbe traced;  ///< With the error of its own rays alone.
    /// The squares of the probe_error() that the solve brings. Each is unbiased, and so may come out negative.
    float solve_noise = 0, solve_bias = 0;
};

/// The light at one point, from rays that end in the solve. It works in rounds, each unbiased given those before.
class ProbeGather {
public:
    ProbeGather(const SurfaceLight& surfaces, const Vector3& position, const GatherQuality& quality,
                std::uint64_t seed);

    /// Returns false if the probe is finished. `neighbours` have had a round, and may include this one.
    bool start_round(std::span<const ProbeGather> neighbours);
    /// Casts up to `rays` more, and returns whether the round is complete.
    bool advance(std::uint32_t rays);

    [[nodiscard]] GatheredProbe result() const;
    /// Over all directions and channels, in cd/m^2; no less than that of `darkest_lux`.
    [[nodiscard]] double radiance_scale() const;
    /// Where the light comes from, by all that is known so far.
    [[nodiscard]] SphereGuide make_guide(std::uint32_t rays, std::span<const ProbeGather> neighbours) const;

private:
    /// A ray, and what it brought.
    struct Sample {
        Vector3 direction = Vector3::Zero();
        float distance = 0;
        Eigen::Vector3d light = Eigen::Vector3d::Zero();  ///< Over the density.
        float radiance = 0, weight = 0;
    };

    /// Where two successive rays differed much.
    struct Edge {
        Vector3 point;
        float share;     ///< Of the sphere, that each of them stood for.
        float contrast;  ///< cd/m^2.
        float round_weight;
    };

    /// A weighted mean of rounds.
    struct Estimate {
        ShSum sum;
        double weight = 0, variance_sum = 0;
        std::uint32_t samples = 0;

        void add(const ShSum& round, double variance, std::uint32_t count, double round_weight);
        [[nodiscard]] Eigen::Matrix<double, 4, 3> mean() const { return sum.c / std::max(weight, 1e-30); }
        [[nodiscard]] double variance() const { return weight > 0 ? variance_sum / (weight * weight) : 0; }
    };

    void glance();
    void add_ray(const Arrival& arrival, float weight);
    void add_edge(Edge edge);
    void finish_round();
    void sample_lights_once(std::uint32_t count);
    [[nodiscard]] double rays_wanted(std::span<const ProbeGather> neighbours) const;
    [[nodiscard]] double squared_scale() const;
    [[nodiscard]] float closeness(const ProbeGather& other) const;

    SurfaceLight surfaces_;
    CellReader reader_;
    Vector3 position_;
    GatherQuality quality_;
    std::uint64_t seed_;

    SphereGuide guide_;
    std::uint32_t round_rays_ = 0, next_ray_ = 0, cursor_ = 0;
    double round_weight_ = 0;
    std::array<double, 2> squared_steps_{};  ///< From each ray to the next, and to the one after.
    float notable_contrast_ = 0;
    ShSum round_sum_;
    std::array<Sample, 2> last_;

    Estimate rays_, lights_;
    /// SH of the cells' noise and of both measures of bias, from the even rays and from the odd ones.
    std::array<Eigen::Matrix<double, 4, 3>, 2> doubts_;
    std::vector<Glimpse> glimpses_;
    float glanced_radiance_ = 0;  ///< A guess at the mean, from before the first round.
    std::vector<Edge> edges_;
    std::uint32_t edges_met_ = 0, edge_stride_ = 1;
    std::vector<Find> finds_;  ///< A few of the edges, for the neighbours.
    float peak_ = 0;           ///< The most radiance that a ray has brought.
};

/// Gathers the probes of a group in step, so that each learns from what the others find.
void gather_together(std::span<ProbeGather> group);

/// Orders `positions` so that each run of `size` lies close together, and returns their old indices.
[[nodiscard]] std::vector<std::uint32_t> group_nearby(std::span<const Vec3> positions, std::size_t size);

inline constexpr std::size_t probes_per_group = 32;

}  // namespace libprobe::bake
