#include "bricks/viewpoints.hpp"

#include "guard/scope.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {

std::vector<Viewpoint> brick_viewpoints(const BakeContext& bake, std::size_t volume) {
    const PlannedVolume& planned = bake.plan.volumes[volume];
    if (!planned.bricks || planned.bricks->top_level < 0) return {};
    const StandingPlaces places(bake.world.space().at_scale_of(planned.grid), to_eigen(planned.bricks->lattice.bounds));

    // Probes for each square metre of floor, and bytes for each probe, as real levels come out. Those of bricks are
    // rough, and three of them count as one, since they take about the rays of one of a grid.
    constexpr float usual_density = 8.0f / 3, usual_bytes = 16 * 3;
    const float probes = std::min(usual_density * places.floor_area(),
                                  static_cast<float>(planned.bricks->limits.max_bytes) / usual_bytes);
    constexpr float most_tries = 8192;
    constexpr std::size_t tries_per_task = 64;
    const auto tries = static_cast<std::size_t>(std::min(most_tries, 4 * probes));
    auto viewpoints = map_items(bake.supervisor, guard_stage, tries, tries_per_task, [&](std::size_t i) {
        Sampler sampler(bricks_seed(bake.settings, volume), static_cast<std::uint32_t>(i));
        const auto point = places.draw(sampler);
        return point ? Viewpoint{to_vec3(*point), probes / static_cast<float>(tries)} : Viewpoint{.weight = 0};
    });
    std::erase_if(viewpoints, [](const Viewpoint& viewpoint) { return viewpoint.weight == 0; });
    return viewpoints;
}

}  // namespace libprobe::bake
