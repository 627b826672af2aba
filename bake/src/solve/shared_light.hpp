#pragma once

#include <memory>

#include "solve/cell_solver.hpp"
#include "solve/probe_gather.hpp"

namespace libprobe::bake {

/// A place that will gather light from the solve.
struct Viewpoint {
    Vec3 position;
    float weight = 1;     ///< How many light probes it counts for.
    float tolerance = 1;  ///< Of the variance that the solve may leave in a light probe, the share that it may here.
};

struct SolveQuality {
    float error = 0;  ///< Of a probe, with all its parts.
    std::uint32_t max_samples = 0;
    std::optional<float> darkest_lux;
    std::uint64_t seed = 0;
    /// Of the level that the viewpoints are. The solves of many small parts then cost about one of the whole.
    float share = 1;
};

/// A level's light, solved once for all receivers. docs/solve.md explains the method.
class SharedLight {
public:
    /// Unless it is given, `darkest_lux` is a share of this percentile of the viewpoints' light.
    static constexpr float bright_places = 0.98f, darkest_share = 1e-3f;

    /// Keeps a reference to `tracer`. There is at least one viewpoint.
    SharedLight(const Tracer& tracer, std::span<const Viewpoint> viewpoints, const SolveQuality& quality);

    /// A rough solve, which shows where the light matters; new cells by that; and then rounds of rays until the
    /// solve's part of the error is small enough.
    [[nodiscard]] Stages solve();

    // For a live baker, in place of solve().

    /// Cuts the surfaces into cells that suit any light.
    [[nodiscard]] Stages prepare();
    /// Solves on those cells, in steps that fit a frame. Any earlier run of it may have been given up.
    [[nodiscard]] Stages relight(bool has_geometry_moved);

    // These are for when the stages have run.

    [[nodiscard]] SurfaceLight surfaces() const { return solver_->surfaces(); }
    /// What leaves a probe within the error, with the solve's part.
    [[nodiscard]] GatherQuality gather_quality() const;
    /// That part, as some of the viewpoints see it.
    [[nodiscard]] float error() const { return std::sqrt(audit_.noise + audit_.bias); }
    [[nodiscard]] float darkest_lux() const { return darkest_lux_; }
    [[nodiscard]] std::size_t cells() const { return map_->cells().size(); }
    [[nodiscard]] std::uint64_t rays() const { return earlier_rays_ + solver_->rays(); }

private:
    /// What some viewpoints see of the solve, as means over them.
    struct Audit {
        float noise = 0, bias = 0;  ///< Squares of probe_error().
        float rays = 0;             ///< That one of them will need.
    };

    [[nodiscard]] std::uint64_t seed(std::uint64_t use, std::uint64_t index) const {
        return mix_seed(mix_seed(mix_seed(quality_.seed, use), generation_), index);
    }
    [[nodiscard]] std::span<const Viewpoint> scout_group(std::size_t group) const;
    [[nodiscard]] std::size_t scout_groups() const;

    [[nodiscard]] Stages place_blindly(double walks);
    [[nodiscard]] Stages place_by_light(double walks);
    [[nodiscard]] std::vector<Spot> scout(std::size_t group, double walks) const;
    [[nodiscard]] Stages make_map(std::vector<std::vector<Spot>>& spots);
    [[nodiscard]] Stages start_solver();
    [[nodiscard]] Stages choose_darkest();
    [[nodiscard]] Stages refine();
    [[nodiscard]] Stages audit();
    /// That may leave the spots, in all rounds together.
    [[nodiscard]] double affordable_rays() const;
    /// A few seconds' worth, at the usual error.
    [[nodiscard]] double trifling_rays() const;

    const Tracer& tracer_;
    SolveQuality quality_;
    double total_weight_ = 0, spot_budget_ = 0;
    float tolerance_ = 1;            ///< The viewpoints' mean.
    std::vector<Viewpoint> scouts_;  ///< A sample of the viewpoints, in groups that lie together.
    std::unique_ptr<CellMap> map_;
    std::unique_ptr<CellSolver> solver_;
    float darkest_lux_ = 0;
    Audit audit_;
    std::uint64_t earlier_rays_ = 0, generation_ = 0;
};

}  // namespace libprobe::bake
