#pragma once

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "edit/light_change.hpp"
#include "edit/rebake.hpp"
#include "plan/plan.hpp"
#include "receiver/lit_zone.hpp"
#include "schedule/supervisor.hpp"
#include "solve/cache_solve.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// What every receiver of a bake is made from.
struct BakeContext {
    const World& world;
    const Settings& settings;
    const Plan& plan;
    /// Whatever runs through it gets threads, the farm, resuming and progress. Each step of a receiver ends with
    /// finish_step(), which names its time in the report.
    Supervisor& supervisor;
    Rebake* rebake = nullptr;  ///< Null unless the bake is incremental.

    /// For forecasts: how many times the rays of a default bake this one is likely to take. They go with the inverse
    /// square of the error, and a fixed 1,024 paths cost about as much as the default error.
    [[nodiscard]] double effort() const {
        const Quality& quality = plan.quality;
        return quality.error > 0 ? std::pow(Settings{}.error / quality.error, 2) : quality.max_samples / 1024.0;
    }
};

/// What the receivers of a level with light groups fill together.
struct BakedGroups {
    LightGroups stored;
    std::vector<LightGroupReport> reports;  ///< For each source.
};

/// The sources that one set of rays serves. That is all the light of a level, or with light groups one or more of them,
/// each at a weight of 1.
struct LightPass {
    BakeContext bake;  ///< Its settings have a seed of their own.
    LitLevel level = bake.world.tracer();
    ErrorScale scale;
    /// Of a site's own rays, so that it meets the plan's with the cache's part of the error.
    Quality quality = bake.plan.quality;
    float cache_error = 0;
    BakedGroups* groups = nullptr;  ///< Null without them. It outlives the receivers.
    /// Which of the groups' sources each of the level's is. Any after these is only there to judge the others by.
    std::vector<std::uint32_t> sources{0};
    const LitZone* zone = nullptr;  ///< Null if the light may be anywhere. Only a pass of one source has one.
    float share = 1;                ///< Of the level's viewpoints that are in the zone, and so of any budget.

    // For an incremental bake.
    std::string name;                      ///< Its parts of the cache have it in theirs.
    std::span<const LightChange> changes;  ///< For each of `sources`. Empty if nothing is kept of this pass.
    float stale_share = 1;                 ///< Of the viewpoints in the zone, those that are gathered again.

    [[nodiscard]] bool reaches(const Vec3& point) const { return zone == nullptr || zone->contains(point); }
};

/// The tasks that gather a receiver's light. Either part may be empty.
struct Gathering {
    Stage small;
    LargeTasks large;
};

/// Something that takes in a level's light and stores it: light probes, reflection probes or lightmaps. The pipeline
/// takes all receivers through each step before the next. It calls gather() and refine() for each LightPass.
class Receiver {
public:
    virtual ~Receiver() = default;

    /// Decides where light is needed, and returns those places for the irradiance cache.
    [[nodiscard]] virtual std::vector<Viewpoint> place() = 0;
    /// Only in an incremental bake, before each pass is solved: finds what must be gathered again, and leaves of its
    /// `viewpoints` those that this needs.
    virtual void find_stale(const LightPass& pass, std::vector<Viewpoint>& viewpoints) = 0;
    /// The pipeline runs the tasks of all receivers together, so that a farm has no idle machine between them.
    /// `pass` outlives them.
    [[nodiscard]] virtual Gathering gather(const LightPass& pass) = 0;
    /// Gathers more, wherever the light so far proves too coarse, and keeps what it needs of the pass.
    virtual void refine(const LightPass& pass) = 0;
    /// Turns what was gathered into its stored form.
    virtual void encode() = 0;
    /// Adds its parts of the file and of the report.
    virtual void write(BakedLevel& level, Report& report) = 0;
};

}  // namespace libprobe::bake
