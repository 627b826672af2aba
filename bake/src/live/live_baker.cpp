#include <mutex>

#include "io/fail.hpp"
#include "libprobe/bake/live.hpp"
#include "live/live_probes.hpp"
#include "live/live_reflections.hpp"
#include "live/live_scene.hpp"
#include "live/live_solve.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {
namespace {

using LiveClock = std::chrono::steady_clock;
using LiveReceivers = std::vector<std::unique_ptr<LiveReceiver>>;

LiveReceivers live_receivers(const LiveScene& level, const Plan& plan, const Snapshot& start) {
    const Settings& settings = level.settings();
    LiveReceivers receivers;
    for (std::size_t i = 0; i < (start ? start->volumes.size() : plan.volumes.size()); ++i) {
        LiveVolume volume = start ? LiveVolume(*start->volumes[i], settings.leak_guard)
                                  : LiveVolume(plan.volumes[i].name, plan.volumes[i].grid, settings.leak_guard,
                                               plan.volumes.size() > 1, settings.band2);
        receivers.push_back(std::make_unique<LiveProbes>(settings, plan.quality, i, std::move(volume),
                                                         start ? start->volumes[i] : nullptr));
    }
    if (start) {
        receivers.push_back(std::make_unique<LiveReflections>(settings, *start));
    } else {
        ThreadScheduler threads;
        receivers.push_back(std::make_unique<LiveReflections>(
            settings, plan.reflection_probes
                          ? *plan.reflection_probes
                          : place_reflection_probes(level.world().tracer(), settings.auto_reflections, threads)));
    }
    return receivers;
}

std::vector<Grid> grids_of(const Plan& plan, const Snapshot& start) {
    if (!start) return plan.report.grids;
    std::vector<Grid> grids;
    for (const auto& volume : start->volumes) {
        grids.push_back(volume->layout.grid);
        if (!volume->bricks) continue;
        for (const auto& region : volume->bricks->regions) {
            for (std::size_t i = 0; region && i < region->bricks.size(); ++i)
                grids.push_back({volume->bricks->lattice().grid(region->bricks[i].key).bounds, {3, 3, 3}});
        }
    }
    return grids;
}

}  // namespace

class LiveBaker::State {
public:
    State(const Plan& plan, Scene scene, Settings settings, const LiveOptions& options)
        : level(std::move(scene), std::move(settings), plan.lighting, options.movable_nodes),
          solve(level, plan, grids_of(plan, options.start)),
          receivers_(live_receivers(level, plan, options.start)),
          is_preview_(plan.report.is_preview || (options.start && options.start->is_preview)) {
        publish().run();
    }

    /// Before anything changes: the turn under way stays stale, and starts again later.
    void interrupt() {
        if (current_) receivers_[current_->receiver]->interrupt();
        current_.reset();
        surveying_.reset();
        turns_.clear();
        ++stamp_;
    }

    void note_moved_lamps() { buried_may_differ_ = true; }

    /// Probes keep their distance from such a lamp, and so are placed again with the next stale light.
    void note_baked_lamp(const Vec3& position) { glare_.extend(to_eigen(position)); }

    void mark_geometry(const Bounds& region) {
        for (const auto& receiver : receivers_) receiver->mark_geometry(region, stamp_);
        buried_may_differ_ = true;
    }

    void mark_light(const Bounds& region, bool is_everything) {
        if (!glare_.isEmpty()) mark_geometry(std::exchange(glare_, {}));
        for (const auto& receiver : receivers_) receiver->mark_light(region, stamp_, buried_may_differ_);
        if (is_everything) buried_may_differ_ = false;
    }

    void mark_changed() {
        if (!glare_.isEmpty()) mark_geometry(std::exchange(glare_, {}));
        (void)level.surface_change();  // The first may take longer than a frame.
        wants_survey_ = true;
    }

    bool update(LiveClock::duration budget, const Vector3& focus) {
        const auto start = LiveClock::now(), deadline = start + budget;
        if ((focus - focus_).squaredNorm() > 1) turns_.clear();
        if (turns_.empty()) focus_ = focus;

        // Publishing copies the volumes that changed. Where that is quick, it ends each update. Otherwise it waits
        // until it is a small share of the work, and takes as many updates as it needs.
        const bool is_cheap = 8 * publishing_time_ < budget;
        const bool is_due = !is_cheap && has_news() && (!has_work() || unpublished_work_ > 4 * publishing_time_);
        if (publishing_ || is_due) {
            publish_until(deadline);
            return is_settled();
        }
        const auto stop = deadline - (is_cheap ? 2 * publishing_time_ : LiveClock::duration{});
        for (bool is_first = true; has_work(); is_first = false) {
            const std::chrono::duration<double> left = stop - LiveClock::now();
            if (!is_first && left.count() <= 0) break;
            if (!step(is_first ? infinity : left.count())) break;
        }
        unpublished_work_ += LiveClock::now() - start;
        if (has_news() && is_cheap) publish_until(deadline + publishing_time_ + budget / 8);
        return is_settled();
    }

    [[nodiscard]] std::size_t stale_count() const {
        std::size_t count = 0;
        for (const auto& receiver : receivers_) count += receiver->stale_count();
        return count;
    }

    [[nodiscard]] Snapshot snapshot() const {
        const std::scoped_lock lock(snapshot_mutex_);
        return snapshot_;
    }

    LiveScene level;
    LiveSolve solve;

private:
    /// Returns false, having done nothing, if the next step needs more than `seconds`.
    bool step(double seconds) {
        if (!current_ && turns_.empty() && stale_count() > 0) {
            TurnPicker picker;
            for (std::uint32_t i = 0; i < receivers_.size(); ++i) receivers_[i]->offer_turns(i, focus_, picker);
            turns_ = picker.take();
            return true;
        }
        // Rough light waits for none of these, since the next change may come before they end.
        constexpr std::uint32_t steps_per_measure = 16;
        const bool is_full = !current_ && (turns_.empty() || turns_.back().stamp == Turn::last);
        if (is_full && wants_survey_) return step_survey();
        if ((is_full || ++steps_ % steps_per_measure == 0) && solve.step_brightness()) return true;
        if (is_full && solve.step_solve(stale_count())) return true;
        if (!current_) {
            current_ = turns_.back();
            turns_.pop_back();
        }
        const StepResult result = receivers_[current_->receiver]->step(level, solve.solved(), *current_, seconds);
        if (result == StepResult::done) current_.reset();
        return result != StepResult::needs_time;
    }

    bool step_survey() {
        if (!surveying_) surveying_.emplace(survey());
        if (surveying_->step()) return true;
        surveying_.reset();
        turns_.clear();
        wants_survey_ = buried_may_differ_ = false;
        return true;
    }

    Stages survey() {
        const SurfaceChange surfaces = level.surface_change();
        const LightChange light = level.light_change(surfaces);
        for (const auto& receiver : receivers_) co_yield receiver->survey(surfaces, light, stamp_, buried_may_differ_);
        level.note_surveyed();
    }

    [[nodiscard]] bool has_work() const { return wants_survey_ || stale_count() > 0; }
    [[nodiscard]] bool has_news() const { return std::ranges::any_of(receivers_, &LiveReceiver::has_news); }

    [[nodiscard]] bool is_settled() const { return !publishing_ && !has_work() && !has_news(); }

    Stages publish() {
        const auto baked = std::make_shared<BakedLevel>();
        baked->is_preview = is_preview_;
        for (const auto& receiver : receivers_) co_yield receiver->write(level.world(), *baked);
        index_volumes(*baked);
        Snapshot next = baked;
        const std::scoped_lock lock(snapshot_mutex_);
        snapshot_.swap(next);  // The old one is freed after the lock.
    }

    void publish_until(LiveClock::time_point deadline) {
        const auto start = LiveClock::now();
        if (!publishing_) publishing_.emplace(publish());
        bool is_busy = publishing_->step();
        while (is_busy && LiveClock::now() < deadline) is_busy = publishing_->step();
        publishing_so_far_ += LiveClock::now() - start;
        if (is_busy) return;
        publishing_.reset();
        publishing_time_ = std::exchange(publishing_so_far_, {});
        unpublished_work_ = {};
    }

    LiveReceivers receivers_;
    std::uint32_t stamp_ = 0, steps_ = 0;
    bool buried_may_differ_ = false, wants_survey_ = false;
    std::optional<StageStepper> surveying_;
    Bounds glare_;

    Vector3 focus_ = Vector3::Zero();
    std::optional<Turn> current_;
    std::vector<Turn> turns_;  ///< The next is at the back.

    std::optional<StageStepper> publishing_;
    /// Of the last publishing that ended, of the one under way, and of the work since.
    LiveClock::duration publishing_time_{}, publishing_so_far_{}, unpublished_work_{};
    bool is_preview_;
    mutable std::mutex snapshot_mutex_;  ///< Held only to copy or swap the pointer.
    Snapshot snapshot_;
};

LiveBaker::LiveBaker(Scene scene, Settings settings, const LiveOptions& options) {
    const Plan plan = make_plan(scene, settings);
    state_ = std::make_unique<State>(plan, std::move(scene), std::move(settings), options);
}

LiveBaker::~LiveBaker() = default;

const std::vector<Light>& LiveBaker::lights() const {
    return state_->level.world().lighting().lights;
}

void LiveBaker::set_lights(std::span<const Light> lights) {
    state_->interrupt();
    const auto lamps = state_->level.world().space().lamps;
    const std::vector<Vec3> before(lamps.begin(), lamps.end());
    const std::vector<Vec3> baked_before = state_->level.world().lighting().baked_lamp_positions();
    state_->level.set_lights(lights);
    std::vector<Vec3> moved;
    const auto by_place = [](const Vec3& a, const Vec3& b) {
        return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
    };
    std::ranges::set_symmetric_difference(baked_before, state_->level.world().space().baked_lamps,
                                          std::back_inserter(moved), by_place);
    for (const Vec3& lamp : moved) state_->note_baked_lamp(lamp);
    state_->solve.note_change(false);
    if (!std::ranges::equal(before, state_->level.world().space().lamps)) state_->note_moved_lamps();
}

void LiveBaker::set_sky(const Sky& sky) {
    state_->interrupt();
    state_->level.set_sky(sky);
    state_->solve.note_change(false);
}

void LiveBaker::move_node(std::string_view name, const Transform& transform) {
    state_->interrupt();
    for (const Bounds& region : state_->level.move_node(name, transform)) state_->mark_geometry(region);
    state_->solve.note_change(true);
}

void LiveBaker::mark_changed() {
    state_->interrupt();
    state_->mark_changed();
}

void LiveBaker::mark_stale(const Box& region) {
    const Bounds bounds = to_eigen(region);
    if (!(bounds.min().array() <= bounds.max().array()).all()) fail("a stale region's min must not be above its max.");
    state_->interrupt();
    state_->mark_light(bounds, false);
}

void LiveBaker::mark_stale() {
    state_->interrupt();
    state_->mark_light(everywhere, true);
}

bool LiveBaker::update(std::chrono::microseconds budget, const Vec3& focus) {
    if (!to_eigen(focus).allFinite()) fail("the focus of a live update must be finite.");
    // The limit keeps microseconds::max(), for "until done", from overflowing the clock.
    return state_->update(std::min<std::chrono::microseconds>(budget, std::chrono::years(1)), to_eigen(focus));
}

std::size_t LiveBaker::stale_count() const {
    return state_->stale_count();
}

Snapshot LiveBaker::snapshot() const {
    return state_->snapshot();
}

}  // namespace libprobe::bake
