#include "plan/plan.hpp"

#include "io/fail.hpp"
#include "io/limits.hpp"
#include "scene/validate.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

constexpr double fewest_fitted_probes = 500, most_fitted_probes = 50'000;

/// Probes stand in the middle of cells that fill the scene, which keeps them off the outer walls and the floor.
/// One more layer above it lights whatever stands on a roof, or on a level that is only a floor.
VolumePlacement fit_volume(const Bounds& scene, float spacing) {
    VolumePlacement volume{.name = "level", .spacing = spacing};
    for (int axis = 0; axis < 3; ++axis) {
        const float size = axis == 1 ? std::max(scene.sizes()[axis], spacing) : scene.sizes()[axis];
        const float half_cell = size / std::max(1.0f, std::round(size / spacing)) / 2;
        volume.bounds.min[axis] = scene.min()[axis] + half_cell;
        volume.bounds.max[axis] =
            std::max(volume.bounds.min[axis], scene.min()[axis] + size + (axis == 1 ? half_cell : -half_cell));
    }
    return volume;
}

VolumePlacement fit_volume(const Bounds& scene) {
    const auto probes_at = [&](float spacing) {
        const Eigen::Array3d cells = (scene.sizes().cast<double>() / spacing).array().round().max(1);
        return cells[0] * (cells[1] + 1) * cells[2];
    };
    constexpr float step = 1.01f;
    float spacing = 1;
    while (probes_at(spacing) < fewest_fitted_probes) spacing /= step;
    while (probes_at(spacing) > most_fitted_probes) spacing *= step;
    return fit_volume(scene, spacing);
}

Bounds measure_scene(const Scene& scene, Report& report) {
    for (const Instance& instance : scene.instances) report.triangles += scene.meshes[instance.mesh].triangles.size();
    if (report.triangles > limits::triangles) {
        fail("the scene has {} triangles, over the limit of {}. Bake it in parts.", report.triangles,
             limits::triangles);
    }
    Bounds bounds;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const Affine to_world = to_eigen(instance.transform);
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) bounds.extend(to_world * to_eigen(mesh.positions[corner]));
        }
    }
    if (bounds.isEmpty()) return bounds;
    report.bounds = to_box(bounds);
    constexpr float farthest = limits::coordinate;
    if (!Bounds(Vector3::Constant(-farthest), Vector3::Constant(farthest)).contains(bounds)) {
        fail("the scene reaches farther than {:g} m from the origin. Check the scale of its nodes.", farthest);
    }
    return bounds;
}

/// A preview keeps every probe and the leak guard, so that it can stand in for the bake.
void roughen(const Settings& settings, Plan& plan) {
    constexpr float error = 0.1f;
    constexpr std::uint32_t max_samples = 4096, resolution = 64;
    plan.transport = Transport::shared;
    plan.quality = {std::max(error, settings.error), std::min(max_samples, settings.max_samples)};
    plan.reflection_error = plan.quality.error;
    plan.auto_reflections.resolution = std::min(plan.auto_reflections.resolution, resolution);
    if (!plan.reflection_probes) return;
    for (ReflectionPlacement& probe : *plan.reflection_probes)
        probe.resolution = std::min(probe.resolution, resolution);
}

}  // namespace

Plan make_plan(const Scene& scene, const Settings& settings) {
    validate(settings);
    validate(scene);
    Plan plan;
    Bounds bounds = measure_scene(scene, plan.report);
    if (!(bounds.sizes().maxCoeff() > 1e-20f)) bounds = {Vector3::Constant(-1), Vector3::Constant(1)};

    std::vector<VolumePlacement> volumes = settings.volumes.empty() ? scene.volumes : settings.volumes;
    if (volumes.empty()) volumes = {settings.spacing ? fit_volume(bounds, *settings.spacing) : fit_volume(bounds)};
    validate(volumes, settings.spacing, "volumes");
    for (const VolumePlacement& volume : volumes) {
        plan.volumes.push_back({volume.name, grid_of(volume, settings.spacing)});
        plan.report.grids.push_back(plan.volumes.back().grid);
        plan.report.probes += plan.volumes.back().grid.size();
    }

    plan.reflection_probes = settings.reflection_probes;
    if (!plan.reflection_probes && !scene.reflection_probes.empty()) plan.reflection_probes = scene.reflection_probes;
    plan.auto_reflections = settings.auto_reflections;
    plan.reflection_error = settings.error;
    plan.transport = settings.samples ? Transport::paths : settings.transport;
    plan.quality = settings.samples ? Quality{0, *settings.samples} : Quality{settings.error, settings.max_samples};
    if (settings.preview) roughen(settings, plan);
    if (plan.reflection_probes) plan.report.reflection_probes = *plan.reflection_probes;
    plan.report.transport = plan.transport;
    plan.report.is_preview = settings.preview;
    plan.lighting = gather_lighting(scene, settings);
    if (plan.lighting.is_default_daylight) {
        plan.report.warnings.emplace_back(
            "nothing emits light, so a plain daylight is used. Give the settings a \"sky\" or \"lights\" to choose "
            "your own.");
    }
    return plan;
}

Report plan(const Scene& scene, const Settings& settings) {
    return make_plan(scene, settings).report;
}

std::uint64_t light_probe_seed(const Settings& settings, std::size_t volume, std::size_t probe) {
    return mix_seed(mix_seed(mix_seed(settings.seed, 0), volume), probe);
}

std::uint64_t solve_seed(const Settings& settings) {
    return mix_seed(settings.seed, 2);
}

std::uint64_t reflection_probe_seed(const Settings& settings, std::size_t probe) {
    return mix_seed(mix_seed(settings.seed, 1), probe);
}

}  // namespace libprobe::bake
