#pragma once

#include <memory>

#include "gather/probe_gather.hpp"
#include "solve/cell_solver.hpp"

namespace libprobe::bake {

/// A place that will gather light from the cache.
struct Viewpoint {
    Vec3 position;
    float weight = 1;     ///< How many light probes it counts for.
    float tolerance = 1;  ///< Of the variance that the cache may leave in a light probe, the share that it may here.
    std::uint32_t is_probe = 0;  ///< It is one light probe, and stands for nothing more.
    float least_rays = 0;        ///< That it will cast, even if a probe there would need fewer.
};

struct SolveQuality {
    Quality probe;  ///< With all the parts of its error.
    BySource<std::optional<float>> darkest_lux;
    std::optional<std::uint32_t> day_sky;  ///< As in an ErrorScale.
    std::uint64_t seed = 0;
    /// Of the level that the viewpoints are. The solves of many small parts then cost about one of the whole.
    float share = 1;
};

/// Builds the irradiance cache for some viewpoints, as finely as their error needs. docs/irradiance-cache.md explains
/// the method.
class CacheSolve {
public:
    /// Unless it is given, `darkest_lux` is a share of this percentile of the viewpoints' light.
    static constexpr float bright_places = 0.98f, darkest_share = 1e-3f;

    /// There is at least one viewpoint.
    CacheSolve(const LitLevel& level, std::span<const Viewpoint> viewpoints, const SolveQuality& quality);

    /// A rough solve, which shows where the light matters; new cells by that; and then rounds of rays until the cache's
    /// part of the error is small enough. It makes no cache for a few light probes that whole paths would finish
    /// sooner.
    [[nodiscard]] Stages solve();

    // For a live baker, in place of solve().

    /// Cuts the surfaces into cells that suit any light.
    [[nodiscard]] Stages prepare();
    /// Solves on those cells, in steps that fit a frame. Any earlier run of it may have been given up.
    [[nodiscard]] Stages relight(bool has_geometry_moved);

    // These are for when the stages have run.

    [[nodiscard]] LitLevel level() const { return solver_ ? level_.with(solver_->cache()) : level_; }
    [[nodiscard]] const ErrorScale& scale() const { return scale_; }
    /// What leaves a probe within the error, with the cache's part.
    [[nodiscard]] Quality gather_quality() const;
    /// That part, as some of the viewpoints see it.
    [[nodiscard]] float error() const { return std::sqrt(validation_.noise + validation_.bias); }
    [[nodiscard]] std::size_t cells() const { return map_ ? map_->cells().size() : 0; }
    [[nodiscard]] std::uint64_t rays() const { return earlier_rays_ + (solver_ ? solver_->rays() : 0); }

private:
    /// What validation probes at some of the viewpoints see of the cache, as means over them.
    struct Validation {
        float noise = 0, bias = 0;  ///< Squares of probe_error().
        float rays = 0;             ///< That one of them will need.
    };

    [[nodiscard]] std::uint64_t seed(std::uint64_t use, std::uint64_t index) const {
        return mix_seed(mix_seed(mix_seed(quality_.seed, use), generation_), index);
    }
    [[nodiscard]] std::span<const Viewpoint> walker_group(std::size_t group) const;
    [[nodiscard]] std::size_t walker_groups() const;

    /// One probe at a viewpoint.
    struct Look {
        BySource<float> lux, noise, bias;
        float rays_needed;
    };
    /// Traces `count` of them, from all over the level, in tasks of `batch`.
    [[nodiscard]] Stage look(std::vector<Look>& looks, std::size_t count, std::size_t batch, Quality quality,
                             std::uint64_t use) const;

    [[nodiscard]] Stages place_blindly(double walks);
    [[nodiscard]] Stages place_by_light(double walks);
    [[nodiscard]] std::vector<SurfaceSample> walk_by_light(std::size_t group, double walks) const;
    [[nodiscard]] Stages make_map(std::vector<std::vector<SurfaceSample>>& samples);
    [[nodiscard]] Stages start_solver();
    [[nodiscard]] Stages choose_darkest();
    void set_darkest(std::span<const Look> looks);
    [[nodiscard]] Stages refine();
    [[nodiscard]] Stages validate();
    /// That may leave the surface samples, in all rounds together.
    [[nodiscard]] double affordable_rays() const;
    /// A few seconds' worth, at the usual error.
    [[nodiscard]] double trifling_rays() const;

    LitLevel level_;
    SolveQuality quality_;
    ErrorScale scale_;
    double total_weight_ = 0, least_rays_ = 0, sample_budget_ = 0;
    float tolerance_ = 1;  ///< The viewpoints' mean.
    bool has_only_probes_ = true;
    std::vector<Viewpoint> walkers_;  ///< The viewpoints that walks start from, in groups that lie together.
    std::unique_ptr<CellMap> map_;
    std::unique_ptr<CellSolver> solver_;
    Validation validation_;
    std::uint64_t earlier_rays_ = 0, generation_ = 0;
};

}  // namespace libprobe::bake
