#pragma once

#include "core/baked_level.hpp"
#include "plan/plan.hpp"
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
};

/// The tasks that gather a receiver's light. Either part may be empty.
struct Gathering {
    Stage small;
    LargeTasks large;
};

/// Something that takes in a level's light and stores it: light probes, reflection probes or lightmaps. The pipeline
/// takes all receivers through each step before the next.
class Receiver {
public:
    virtual ~Receiver() = default;

    /// Decides where light is needed, and returns those places for the solve.
    [[nodiscard]] virtual std::vector<Viewpoint> place() = 0;
    /// The pipeline runs the tasks of all receivers together, so that a farm has no idle machine between them.
    /// `shared` outlives them, and is null for Transport::paths.
    [[nodiscard]] virtual Gathering gather(const SharedLight* shared) = 0;
    /// Gathers more, wherever the light so far proves too coarse.
    virtual void refine(const SharedLight* /*shared*/) {}
    /// Turns what was gathered into its stored form.
    virtual void encode() = 0;
    /// Adds its parts of the file and of the report.
    virtual void write(BakedLevel& level, Report& report) = 0;
};

}  // namespace libprobe::bake
