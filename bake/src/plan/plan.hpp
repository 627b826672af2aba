#pragma once

#include "libprobe/bake/bake.hpp"
#include "lights/grouped_lighting.hpp"
#include "plan/brick_plan.hpp"

namespace libprobe::bake {

struct PlannedVolume {
    std::string name;
    Grid grid;
    std::optional<BrickPlan> bricks;  ///< Unset for a dense volume.
    /// A rebake knows a probe again by these: a hash of the lattices, and the place of the first probe on that of the
    /// grid, which moves when a fitted grid grows.
    std::uint64_t identity = 0;
    Coordinates first_probe{};
};

/// What a bake will do, as far as that is known without casting a ray.
struct Plan {
    std::vector<PlannedVolume> volumes;
    bool is_fitted = false;  ///< Nobody placed a volume, so one was fitted to the scene.
    /// Unset if the baker is to place them.
    std::optional<std::vector<ReflectionPlacement>> reflection_probes;
    AutoReflections auto_reflections;
    Lighting lighting;  ///< The default mix.
    GroupedLighting grouped;
    Transport transport = Transport::paths;
    Quality quality;  ///< Of light probes.
    float reflection_error = 0;
    Report report;  ///< With what plan() reports.
    /// Those of its warnings that stop a bake: what the level means is ambiguous, and a wrong guess would be useless.
    std::vector<Warning> blockers;
};

/// Throws Error.
[[nodiscard]] Plan make_plan(const Scene& scene, const Settings& settings);

[[nodiscard]] inline float widest_spacing(const Grid& grid) {
    return std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
}

/// What a preview makes of the quality of a bake.
[[nodiscard]] Quality preview_quality(const Quality& quality);

/// Each probe has random numbers of its own, so that it can be traced anywhere and in any order.
[[nodiscard]] std::uint64_t light_probe_seed(const Settings& settings, std::size_t volume, std::size_t probe);
[[nodiscard]] std::uint64_t bricks_seed(const Settings& settings, std::size_t volume);
[[nodiscard]] std::uint64_t lightmap_seed(const Settings& settings);
[[nodiscard]] std::uint64_t solve_seed(const Settings& settings);
[[nodiscard]] std::uint64_t reflection_probe_seed(const Settings& settings, std::size_t probe);

}  // namespace libprobe::bake
