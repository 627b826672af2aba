#include <mutex>
#include <tuple>

#include "core/baked_level.hpp"
#include "io/fail.hpp"
#include "libprobe/bake/live.hpp"
#include "live/jobs.hpp"
#include "live/live_scene.hpp"
#include "plan.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {
namespace {

using LiveClock = std::chrono::steady_clock;

/// A light probe or a reflection probe that is waiting, in the order in which they are served.
struct Turn {
    static constexpr std::uint32_t last = ~0U, reflections = ~0U;

    /// Rough work goes by how long it has waited, so that a sun which keeps moving does not starve the far probes.
    /// Full light and reflections come after it all.
    std::uint32_t stamp;
    float squared_distance;
    std::uint32_t volume, probe;

    bool operator<(const Turn& other) const {
        return std::tie(stamp, squared_distance, volume, probe) <
               std::tie(other.stamp, other.squared_distance, other.volume, other.probe);
    }
};

}  // namespace

class LiveBaker::State {
public:
    State(const Plan& plan, Scene scene, Settings settings, const LiveOptions& options)
        : world(std::move(scene), std::move(settings), options.movable_nodes), quality_(plan.quality) {
        const bool leak_guard = world.settings().leak_guard;
        if (options.start) {
            level_ = *options.start;
            for (const auto& volume : level_.volumes) volumes_.emplace_back(*volume, leak_guard);
            for (const auto& probe : level_.reflection_probes)
                placements_.push_back({probe->position, probe->resolution, probe->box});
        } else {
            for (const PlannedVolume& volume : plan.volumes)
                volumes_.emplace_back(volume.name, volume.grid, leak_guard);
            ThreadScheduler threads;
            placements_ = plan.reflection_probes
                              ? *plan.reflection_probes
                              : place_reflection_probes(world.tracer(), world.settings().auto_reflections, threads);
            level_.volumes.resize(volumes_.size());
            level_.reflection_probes.resize(placements_.size());
        }
        stale_reflections_.assign(placements_.size(), !options.start);
        publish();
    }

    /// Before anything changes: the job under way stays stale, and starts again in its turn.
    void interrupt() {
        light_job_.reset();
        reflection_job_.reset();
        turns_.clear();
        ++stamp_;
    }

    void note_moved_lamps() { buried_may_differ_ = true; }

    void mark_geometry(const Bounds& region) {
        for (LiveVolume& volume : volumes_) volume.mark_geometry(region, stamp_);
        mark_reflections(region);
        buried_may_differ_ = true;
    }

    void mark_light(const Bounds& region, bool is_everything) {
        for (LiveVolume& volume : volumes_) {
            volume.mark_light(region, stamp_);
            if (buried_may_differ_) volume.mark_buried(region, stamp_);
        }
        mark_reflections(region);
        if (is_everything) buried_may_differ_ = false;
    }

    bool update(LiveClock::duration budget, const Vector3& focus) {
        const auto start = LiveClock::now(), deadline = start + budget;
        if ((focus - focus_).squaredNorm() > 1) turns_.clear();
        if (turns_.empty()) focus_ = focus;

        // Publishing copies the volumes that changed. Where that is slow it waits until it is a small share of the
        // work, and comes first, so that the steps after it can still stop in time.
        const bool is_cheap = 8 * publishing_time_ < budget;
        if (has_news() && !is_cheap && (stale_count() == 0 || unpublished_work_ > 4 * publishing_time_)) publish();
        const auto stop = deadline - (is_cheap ? publishing_time_ : LiveClock::duration{});
        for (bool is_first = true; stale_count() > 0; is_first = false) {
            // Leak data is the one step that cannot be cut short, so it is not started at the last moment.
            const auto now = LiveClock::now();
            if (!is_first && now >= stop) break;
            if (!step(is_first || now + guard_time_ < stop)) break;
        }
        unpublished_work_ += LiveClock::now() - start;
        if (has_news() && is_cheap) publish();
        return stale_count() == 0 && !has_news();
    }

    [[nodiscard]] std::size_t stale_count() const {
        std::size_t count = std::ranges::count(stale_reflections_, true);
        for (const LiveVolume& volume : volumes_) count += volume.stale_count();
        return count;
    }

    [[nodiscard]] Snapshot snapshot() const {
        const std::scoped_lock lock(snapshot_mutex_);
        return snapshot_;
    }

    LiveScene world;

private:
    [[nodiscard]] GuardScope scope_of(const LiveVolume& volume) const {
        return {world.tracer().geometry(), volume.grid(), world.lamp_positions()};
    }

    void mark_reflections(const Bounds& region) {
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (!placements_[i].box || to_eigen(*placements_[i].box).intersects(region)) stale_reflections_[i] = true;
        }
    }

    /// Finds the next few turns in one pass, which is much quicker than sorting all.
    void choose_turns() {
        constexpr std::size_t most_turns = 64;
        const auto consider = [&](const Turn& turn) {
            if (turns_.size() == most_turns) {
                if (turns_.front() < turn) return;
                std::ranges::pop_heap(turns_, std::less());
                turns_.pop_back();
            }
            turns_.push_back(turn);
            std::ranges::push_heap(turns_, std::less());
        };
        const auto squared_distance = [&](const Vec3& point) { return (to_eigen(point) - focus_).squaredNorm(); };
        for (std::uint32_t v = 0; v < volumes_.size(); ++v) {
            const LiveVolume& volume = volumes_[v];
            for (std::uint32_t probe = 0; probe < volume.grid().size(); ++probe) {
                const auto chore = volume.next_chore(probe);
                if (!chore) continue;
                consider({chore == Chore::full_light ? Turn::last : volume.stamp(probe),
                          squared_distance(volume.grid().position(probe)), v, probe});
            }
        }
        for (std::uint32_t i = 0; i < placements_.size(); ++i) {
            if (stale_reflections_[i])
                consider({Turn::last, squared_distance(placements_[i].position), Turn::reflections, i});
        }
        std::sort(turns_.rbegin(), turns_.rend());
    }

    /// Returns false, having done nothing, if the next step is leak data and there is no time for it.
    bool step(bool has_time_to_guard) {
        if (light_job_) {
            if (light_job_->step()) light_job_.reset();
        } else if (reflection_job_) {
            step_reflection();
        } else if (turns_.empty()) {
            choose_turns();
        } else {
            return take_turn(has_time_to_guard);
        }
        return true;
    }

    void step_reflection() {
        auto probe = reflection_job_->step();
        if (!probe) return;
        level_.reflection_probes[reflection_in_work_] = std::move(probe);
        stale_reflections_[reflection_in_work_] = false;
        has_new_reflections_ = true;
        reflection_job_.reset();
    }

    bool take_turn(bool has_time_to_guard) {
        const Turn turn = turns_.back();
        const Settings& settings = world.settings();
        if (turn.volume == Turn::reflections) {
            reflection_in_work_ = turn.probe;
            reflection_job_.emplace(world.tracer(), placements_[turn.probe],
                                    reflection_probe_seed(settings, turn.probe), settings.error);
            turns_.pop_back();
            return true;
        }

        LiveVolume& volume = volumes_[turn.volume];
        const auto chore = volume.next_chore(turn.probe);
        if (!chore || (chore == Chore::full_light && turn.stamp != Turn::last)) {
            turns_.pop_back();
        } else if (chore >= Chore::rough_light) {
            light_job_.emplace(world.tracer(), volume, turn.probe, *chore, quality_,
                               light_probe_seed(settings, turn.volume, turn.probe));
        } else if (has_time_to_guard) {
            const auto start = LiveClock::now();
            chore == Chore::guard ? volume.guard(scope_of(volume), turn.probe)
                                  : volume.find_extras(scope_of(volume), turn.probe);
            guard_time_ = std::max(LiveClock::now() - start, guard_time_ - guard_time_ / 64);
        } else {
            return false;
        }
        return true;
    }

    [[nodiscard]] bool has_news() const {
        return has_new_reflections_ || std::ranges::any_of(volumes_, &LiveVolume::has_news);
    }

    void publish() {
        const auto start = LiveClock::now();
        for (std::size_t i = 0; i < volumes_.size(); ++i) {
            if (volumes_[i].has_news()) level_.volumes[i] = volumes_[i].publish(scope_of(volumes_[i]));
        }
        BakedLevel level = level_;
        std::erase(level.reflection_probes, nullptr);
        Snapshot next = std::make_shared<const BakedLevel>(std::move(level));
        {
            const std::scoped_lock lock(snapshot_mutex_);
            snapshot_.swap(next);  // The old one is freed outside the lock.
        }
        has_new_reflections_ = false;
        unpublished_work_ = {};
        publishing_time_ = LiveClock::now() - start;
    }

    Quality quality_;
    std::vector<LiveVolume> volumes_;
    std::vector<ReflectionPlacement> placements_;
    std::vector<bool> stale_reflections_;
    std::uint32_t stamp_ = 0;
    bool buried_may_differ_ = false;

    Vector3 focus_ = Vector3::Zero();
    std::vector<Turn> turns_;  ///< The next is at the back.
    std::optional<LightJob> light_job_;
    std::optional<ReflectionJob> reflection_job_;
    std::size_t reflection_in_work_ = 0;

    LiveClock::duration guard_time_{};  ///< The longest of the recent steps of leak data.
    LiveClock::duration publishing_time_{}, unpublished_work_{};

    BakedLevel level_;  ///< A reflection probe is null until its first bake.
    bool has_new_reflections_ = false;
    mutable std::mutex snapshot_mutex_;  ///< Held only to copy or swap the pointer.
    Snapshot snapshot_;
};

LiveBaker::LiveBaker(Scene scene, Settings settings, const LiveOptions& options) {
    const Plan plan = make_plan(scene, settings);
    state_ = std::make_unique<State>(plan, std::move(scene), std::move(settings), options);
}

LiveBaker::~LiveBaker() = default;

const std::vector<Light>& LiveBaker::lights() const {
    return state_->world.lights();
}

void LiveBaker::set_lights(std::span<const Light> lights) {
    state_->interrupt();
    const auto lamps = state_->world.lamp_positions();
    const std::vector<Vec3> before(lamps.begin(), lamps.end());
    state_->world.set_lights(lights);
    if (!std::ranges::equal(before, state_->world.lamp_positions())) state_->note_moved_lamps();
}

void LiveBaker::set_sky(const Sky& sky) {
    state_->interrupt();
    state_->world.set_sky(sky);
}

void LiveBaker::move_node(std::string_view name, const Transform& transform) {
    state_->interrupt();
    for (const Bounds& region : state_->world.move_node(name, transform)) state_->mark_geometry(region);
}

void LiveBaker::mark_stale(const Box& region) {
    const Bounds bounds = to_eigen(region);
    if (!(bounds.min().array() <= bounds.max().array()).all()) fail("a stale region's min must not be above its max.");
    state_->interrupt();
    state_->mark_light(bounds, false);
}

void LiveBaker::mark_stale() {
    state_->interrupt();
    state_->mark_light({Vector3::Constant(-infinity), Vector3::Constant(infinity)}, true);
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
