#pragma once

#include <map>

#include "plan/plan.hpp"
#include "schedule/scheduler.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// Shares Settings::max_bytes among light probes, cubemaps and lightmaps, before any light is traced. It lays each of
/// them out to learn its size. docs/size-budget.md has the method.
class SizeBudget {
public:
    /// Keeps references to all. `other_bytes` is what the file holds besides its light.
    SizeBudget(const World& world, const Settings& settings, const Plan& plan, std::uint64_t other_bytes,
               Scheduler& scheduler);

    /// A bake that stays within the budget.
    struct Choice {
        Settings settings;
        Plan plan;
        bool is_least = false;  ///< Nothing could be made smaller.
    };
    /// Leaves `spare` bytes free, if it can. Throws Error if even the least is over the budget.
    [[nodiscard]] Choice choose(std::uint64_t spare);

private:
    /// One part of the file, in ever coarser forms. Step 0 is what the settings ask for.
    class Ladder {
    public:
        Ladder(int last_step, std::function<double(int)> measure) : last_(last_step), measure_(std::move(measure)) {}

        [[nodiscard]] double bytes();
        [[nodiscard]] bool is_last() const { return step == last_; }
        /// To the first step that fits, or the last. No step takes off more than `least_ratio`.
        void descend_to(double bytes_allowed, double least_ratio);

        int step = 0;

    private:
        int last_;
        std::function<double(int)> measure_;
        std::map<int, double> known_;
    };

    [[nodiscard]] Settings settings_at(int grid_step, int cubemap_step, int texel_step) const;
    [[nodiscard]] std::vector<ReflectionPlacement> reflections_at(int step) const;
    [[nodiscard]] double grid_bytes(int step) const;
    [[nodiscard]] double cubemap_bytes(int step) const;
    [[nodiscard]] double lightmap_bytes(int step);
    [[nodiscard]] double probe_bytes() const;
    void share_among_bricks(double bytes, Plan& plan) const;

    const World& world_;
    const Settings& settings_;
    const Plan& plan_;
    Scheduler& scheduler_;
    double copies_;       ///< Of all light: the default mix, and at most a layer for each source.
    double mask_planes_;  ///< Words of shadowmask for each probe and texel.
    double fixed_bytes_;
    std::vector<ReflectionPlacement> reflections_;
    float texel_size_ = 0;  ///< At step 0.
    Ladder grids_, cubemaps_, lightmaps_;
};

}  // namespace libprobe::bake
