#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/baked_level.hpp"
#include "edit/light_change.hpp"
#include "live/live_scene.hpp"
#include "solve/cache_solve.hpp"

namespace libprobe::bake {

inline const Bounds everywhere{Vector3::Constant(-infinity), Vector3::Constant(infinity)};

/// A stale item of a receiver, in the order in which they are served.
struct Turn {
    static constexpr std::uint32_t last = ~0U;

    /// Rough work goes by how long it has waited, so that a sun which keeps moving does not starve the far probes.
    /// Full light and reflections come `last`.
    std::uint32_t stamp;
    float squared_distance;
    std::uint32_t receiver, item;

    bool operator<(const Turn& other) const {
        return std::tie(stamp, squared_distance, receiver, item) <
               std::tie(other.stamp, other.squared_distance, other.receiver, other.item);
    }
};

/// Keeps the first few of the turns that it is offered, which is much quicker than sorting all.
class TurnPicker {
public:
    /// Whether a turn that is no earlier than this one could still be kept.
    [[nodiscard]] bool wants(const Turn& turn) const { return turns_.size() < most_turns || turn < turns_.front(); }

    void offer(const Turn& turn) {
        if (!wants(turn)) return;
        if (turns_.size() == most_turns) {
            std::ranges::pop_heap(turns_, std::less());
            turns_.pop_back();
        }
        turns_.push_back(turn);
        std::ranges::push_heap(turns_, std::less());
    }

    /// The first is at the back.
    [[nodiscard]] std::vector<Turn> take() {
        std::sort(turns_.rbegin(), turns_.rend());
        return std::move(turns_);
    }

private:
    static constexpr std::size_t most_turns = 64;
    std::vector<Turn> turns_;  ///< A heap, with the last at the front.
};

enum class StepResult {
    busy,        ///< The turn goes on.
    done,        ///< The turn is over.
    needs_time,  ///< Nothing was done, as the next step cannot be cut short.
};

/// A Receiver's counterpart in a live baker: it places, gathers and writes one item at a time, in short steps.
class LiveReceiver {
public:
    virtual ~LiveReceiver() = default;

    // `stamp` counts changes to the level.

    /// `buried_may_differ` if lamps or openings have moved, however far away.
    virtual void mark_light(const Bounds& region, std::uint32_t stamp, bool buried_may_differ) = 0;
    virtual void mark_geometry(const Bounds& region, std::uint32_t stamp) = 0;
    [[nodiscard]] virtual std::size_t stale_count() const = 0;

    /// Adds a change to the drift of its light, and marks what has drifted too far. It may be given up at any step.
    [[nodiscard]] virtual Stages survey(const SurfaceChange& level, const LightChange& change, std::uint32_t stamp,
                                        bool buried_may_differ) = 0;

    /// `receiver` is its own number.
    virtual void offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) = 0;
    /// A fraction of a millisecond of work on one of them. `seconds` are left of the budget.
    /// `solve` is null unless it is up to date.
    virtual StepResult step(const LiveScene& level, const CacheSolve* solve, const Turn& turn, double seconds) = 0;
    /// Before anything changes: the turn under way stays stale, and starts again later.
    virtual void interrupt() = 0;

    [[nodiscard]] virtual bool has_news() const = 0;
    /// Appends its parts as they are now. It only pauses, and step() is not called until its end.
    [[nodiscard]] virtual Stages write(const World& world, BakedLevel& level) = 0;
};

}  // namespace libprobe::bake
