#include <fmt/core.h>

#include "diagnosis/diagnosis.hpp"
#include "io/memory.hpp"

namespace libprobe::bake {

namespace {

// Bytes, a little under the least that was measured: a bake that would fit must not be refused.
constexpr double per_triangle = 130, per_instance = 400, per_probe = 140, per_traced_texel = 200, per_kept_texel = 4;

constexpr const char* simplify_level = "Most is for the level's meshes: bake a simpler level of detail, or a part.";

double bytes_for_rays(const Scene& scene) {
    double bytes = per_instance * scene.instances.size();
    std::vector<bool> is_placed(scene.meshes.size());
    for (const Instance& instance : scene.instances) {
        if (!is_placed[instance.mesh]) bytes += per_triangle * scene.meshes[instance.mesh].triangles.size();
        is_placed[instance.mesh] = true;
    }
    return bytes;
}

}  // namespace

void check_memory(const Scene& scene) {
    require_memory(bytes_for_rays(scene), "this bake", simplify_level);
}

void check_memory(const Scene& scene, const Plan& plan) {
    const double level = bytes_for_rays(scene);
    double largest_cube = 0, all_cubes = 0;
    const auto add_cube = [&](double resolution) {
        largest_cube = std::max(largest_cube, 6 * resolution * resolution);
        all_cubes += 6 * resolution * resolution;
    };
    for (const ReflectionPlacement& probe : plan.report.reflection_probes) add_cube(probe.resolution);
    if (!plan.reflection_probes && plan.auto_reflections.max_count > 0) add_cube(plan.auto_reflections.resolution);

    const double probes = per_probe * plan.report.probes;
    const double reflections = per_traced_texel * largest_cube + per_kept_texel * all_cubes;
    const double largest = std::max({level, probes, reflections});
    require_memory(level + probes + reflections, "this bake",
                   largest == probes  ? fmt::format("Most is for {} probes: use a wider spacing.", plan.report.probes)
                   : largest == level ? simplify_level
                                      : "Most is for reflection probes: use fewer, or a lower resolution.");
}

}  // namespace libprobe::bake
