#pragma once

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "plan/plan.hpp"
#include "receiver/lit_zone.hpp"
#include "schedule/supervisor.hpp"
#include "solve/shared_light.hpp"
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

/// One lighting of a level. That is all its light, or with light groups one source at a weight of 1.
struct LightPass {
    /// Its world has only that light, and its settings have a seed and a `darkest_lux` of their own.
    BakeContext bake;
    const SharedLight* shared = nullptr;  ///< Null for Transport::paths.
    BakedGroups* groups = nullptr;        ///< Null without them. It outlives the receivers.
    std::uint32_t source = 0;
    const LitZone* zone = nullptr;  ///< Null if the light may be anywhere.
    float share = 1;                ///< Of the level's viewpoints that are in the zone, and so of any budget.

    [[nodiscard]] bool reaches(const Vec3& point) const { return zone == nullptr || zone->contains(point); }
    [[nodiscard]] float darkest_lux() const { return shared != nullptr ? shared->darkest_lux() : 0; }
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

    /// Decides where light is needed, and returns those places for the solve.
    [[nodiscard]] virtual std::vector<Viewpoint> place() = 0;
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
