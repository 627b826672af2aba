#pragma once

#include "live/live_scene.hpp"
#include "plan/plan.hpp"
#include "solve/cache_solve.hpp"

namespace libprobe::bake {

/// What the probes of a live level share, and that follows each change of it: how bright it is, and the solve.
class LiveSolve {
public:
    /// Keeps a reference to `level`. `grids` are those of its volumes.
    LiveSolve(LiveScene& level, const Plan& plan, std::span<const Grid> grids);

    void note_change(bool has_geometry_moved);

    /// Each does a fraction of a millisecond of work, or returns false if there is none to do.
    bool step_brightness();
    /// Only if so many probes are stale that the solve costs less than it saves.
    bool step_solve(std::size_t stale_probes);

    /// Null unless it is up to date.
    [[nodiscard]] const CacheSolve* solved() const { return is_solved_ ? &*solve_ : nullptr; }

private:
    LiveScene& level_;
    std::optional<StageStepper> measuring_;
    bool is_measured_ = true;

    std::size_t least_stale_ = 0;
    std::optional<CacheSolve> solve_;
    std::optional<StageStepper> solving_;
    bool is_solved_ = false, has_geometry_moved_ = false;
};

}  // namespace libprobe::bake
