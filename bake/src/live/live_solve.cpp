#include "live/live_solve.hpp"

#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {

LiveSolve::LiveSolve(LiveScene& level, const Plan& plan, std::span<const Grid> grids) : level_(level) {
    std::vector<Viewpoint> viewpoints;
    for (const Grid& grid : grids) {
        for (std::size_t i = 0; i < grid.size(); ++i) viewpoints.push_back({grid.position(i)});
    }
    // A solve grows with the root of the probes, and costs about as much as this many of them with whole paths.
    least_stale_ = static_cast<std::size_t>(8 * std::sqrt(std::max<double>(256, viewpoints.size())));
    if (plan.transport == Transport::paths || viewpoints.size() < least_stale_) return;
    const Settings& settings = level.settings();
    solve_.emplace(
        level.world().tracer(), viewpoints,
        SolveQuality{.probe = plan.quality, .darkest_lux{settings.darkest_lux}, .seed = solve_seed(settings)});
    ThreadScheduler threads;
    solve_->prepare().run(threads);
}

void LiveSolve::note_change(bool has_geometry_moved) {
    is_measured_ = is_solved_ = false;
    has_geometry_moved_ |= has_geometry_moved;
    solving_.reset();
}

/// A measure that is under way goes on through a change, or a sun that moves in every frame would never let it end.
bool LiveSolve::step_brightness() {
    if (!measuring_ && std::exchange(is_measured_, true)) return false;
    if (!measuring_) measuring_.emplace(level_.measure_brightness());
    if (!measuring_->step()) measuring_.reset();
    return true;
}

bool LiveSolve::step_solve(std::size_t stale_probes) {
    if (!solve_ || is_solved_ || (!solving_ && stale_probes < least_stale_)) return false;
    if (!solving_) solving_.emplace(solve_->relight(has_geometry_moved_));
    if (solving_->step()) return true;
    solving_.reset();
    is_solved_ = true;
    has_geometry_moved_ = false;
    return true;
}

}  // namespace libprobe::bake
