#include "plan/plan.hpp"

#include "brdf/measured.hpp"
#include "core/turned_box.hpp"
#include "io/fail.hpp"
#include "io/limits.hpp"
#include "io/warnings.hpp"
#include "math/sampler.hpp"
#include "scene/validate.hpp"
#include "schedule/input_hasher.hpp"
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

/// Returns the box around what casts a shadow, if anything does: nothing walks among the clouds of a sky dome.
Bounds measure_scene(const Scene& scene, Report& report) {
    for (const Instance& instance : scene.instances) report.triangles += scene.meshes[instance.mesh].triangles.size();
    if (report.triangles > limits::triangles) {
        fail("the scene has {} triangles, over the limit of {}. Bake it in parts.", report.triangles,
             limits::triangles);
    }
    Bounds solid, shadowless;
    for (const Instance& instance : scene.instances) {
        Bounds& bounds = instance.casts_shadow ? solid : shadowless;
        const Mesh& mesh = scene.meshes[instance.mesh];
        const Affine to_world = to_eigen(instance.transform);
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) bounds.extend(to_world * to_eigen(mesh.positions[corner]));
        }
    }
    Bounds bounds = solid.merged(shadowless);
    if (bounds.isEmpty()) return bounds;
    report.bounds = to_box(bounds);
    constexpr float farthest = limits::coordinate;
    if (!Bounds(Vector3::Constant(-farthest), Vector3::Constant(farthest)).contains(bounds)) {
        fail("the scene reaches farther than {:g} m from the origin. Check the scale of its nodes.", farthest);
    }
    return solid.isEmpty() ? bounds : solid;
}

/// What a preview's bricks may be at the most.
Adaptive roughened(Adaptive adaptive) {
    constexpr Adaptive rough{.error = 0.25f, .min_spacing = 0.5f, .max_bytes = 1'000'000};
    return {adaptive.enabled, std::max(adaptive.error, rough.error), std::max(adaptive.min_spacing, rough.min_spacing),
            std::min(adaptive.max_bytes, rough.max_bytes), adaptive.max_rays};
}

/// `scene` is the box around its triangles.
void plan_volumes(std::vector<VolumePlacement> volumes, const Bounds& scene, const Settings& settings, Plan& plan) {
    const bool is_fitted = plan.is_fitted = volumes.empty();
    if (settings.volumes.empty() && settings.adaptive) {
        // A node of the scene only says whether, and takes its limits from the settings.
        for (VolumePlacement& volume : volumes) {
            if (volume.adaptive && volume.adaptive->enabled) volume.adaptive = settings.adaptive;
        }
    }
    if (is_fitted) {
        volumes = {settings.spacing ? fit_volume(scene, *settings.spacing) : fit_volume(scene)};
        volumes[0].adaptive = settings.adaptive.value_or(Adaptive{.enabled = !settings.spacing && !settings.samples});
    }
    validate(volumes, settings.spacing, "volumes");
    for (const VolumePlacement& volume : volumes) {
        PlannedVolume& planned =
            plan.volumes.emplace_back(PlannedVolume{volume.name, grid_of(volume, settings.spacing)});
        planned.identity = hash_of(volume.name, volume.bounds, planned.grid.counts, volume.adaptive, is_fitted);
        // Two volumes that are just alike still have probes of their own.
        while (std::ranges::count(plan.volumes, planned.identity, &PlannedVolume::identity) > 1) ++planned.identity;
        plan.report.grids.push_back(planned.grid);
        plan.report.probes += planned.grid.size();
        if (!volume.adaptive || !volume.adaptive->enabled) continue;
        // A fitted grid stops half a cell short of the level, but its bricks go right up to the walls.
        constexpr float headroom = 3;
        Bounds domain = to_eigen(volume.bounds);
        if (is_fitted) domain.extend(scene).extend(Vector3(scene.max() + headroom * Vector3::UnitY()));
        planned.bricks = plan_bricks(planned.grid, domain,
                                     settings.preview ? roughened(*volume.adaptive) : *volume.adaptive, plan.quality);
        plan.report.adaptive.push_back({.volume = plan.volumes.size() - 1});
    }
    if (settings.adaptive && settings.adaptive->enabled && plan.report.adaptive.empty()) {
        warn(plan.report, "adaptive-unused", "adaptive",
             "\"adaptive\" has no effect, as volumes that are given by hand stay dense. Add \"adaptive\": true to each "
             "volume that is to be refined, or libprobe_adaptive to its node.");
    }
}

void complete_turned_box(ReflectionPlacement& probe) {
    if (!probe.turned_box) return;
    const float norm = length(probe.turned_box->rotation);
    // One that is only rounded stays, so that what was printed bakes the same again.
    if (std::abs(norm - 1) > 1e-6f) {
        for (float& part : probe.turned_box->rotation) part /= norm;
    }
    probe.box = box_around(*probe.turned_box);
}

/// A preview keeps the grids and the leak guard, so that it can stand in for the bake.
void roughen(const Settings& settings, Plan& plan) {
    constexpr std::uint32_t resolution = 64;
    plan.transport = Transport::shared;
    plan.quality = preview_quality({settings.error, settings.max_samples});
    plan.reflection_error = plan.quality.error;
    plan.auto_reflections.resolution = std::min(plan.auto_reflections.resolution, resolution);
    if (!plan.reflection_probes) return;
    for (ReflectionPlacement& probe : *plan.reflection_probes)
        probe.resolution = std::min(probe.resolution, resolution);
}

void plan_light_groups(Plan& plan) {
    for (std::uint32_t i = 0; i < plan.grouped.groups.size(); ++i) {
        const std::string& name = plan.grouped.groups[i].name;
        plan.report.light_groups.push_back({name});
        if (plan.grouped.shines(i)) continue;
        warn(plan.report, "empty-light-group", name,
             "the light group \"{}\" holds no light. Give it a \"sky\", \"lights\", or \"nodes\" that have "
             "a lamp or an emissive mesh.",
             name);
    }
    const auto is_idle = [](const Light& light) { return light.occlusion_channel && light.mode == LightMode::baked; };
    if (const auto idle = std::ranges::find_if(plan.grouped.lights, is_idle); idle != plan.grouped.lights.end()) {
        warn(plan.report, "occlusion-unused", "occlusion_channel",
             "a light with occlusion_channel {} is \"baked\", so its shadows are in the light already, and a "
             "game that draws it too would count it twice. Make it \"indirect\".",
             idle->occlusion_channel.value_or(0));
    }
}

void list_defaults(const Scene& scene, const Settings& settings, Report& report) {
    report.defaults = scene.defaults;
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        if (!is_replaced_sun(scene, i, settings)) continue;
        const bool is_named = i < scene.lamp_options.size() && !scene.lamp_options[i].name.empty();
        const std::string name = is_named ? scene.lamp_options[i].name : fmt::format("scene.lights[{}]", i);
        report.defaults.push_back(
            {"own-sun", name, fmt::format("the time of day takes the place of the sun \"{}\".", name)});
    }
}

void warn_of_emptiness(const Scene& scene, Plan& plan) {
    if (plan.lighting.is_default_daylight) {
        warn(plan.report, "default-daylight", "",
             "{}, so a plain daylight is used. Give the settings a \"sky\" or \"lights\" to choose your own.",
             scene.has_faint_emitters ? "the emissive meshes light next to nothing" : "nothing emits light");
    } else if (plan.grouped.groups.empty() && !plan.grouped.shines(plan.grouped.always_on()) && !has_emitters(scene)) {
        warn(plan.report, "no-light", "",
             "the bake will be black: the sky is, and no light or mesh emits. Raise the \"sky\", an \"intensity\" or "
             "scene_lights.scale.");
    }
    if (plan.report.triangles == 0) {
        warn(plan.report, "empty-level", "",
             "the level has no triangles. Check that the file's default scene holds its meshes, and that "
             "exclude_nodes leaves some.");
    }
}

}  // namespace

Plan make_plan(const Scene& scene, const Settings& settings) {
    validate(settings);
    validate(scene);
    Plan plan;
    Bounds bounds = measure_scene(scene, plan.report);
    if (!(bounds.sizes().maxCoeff() > 1e-20f)) bounds = {Vector3::Constant(-1), Vector3::Constant(1)};

    plan.reflection_probes = settings.reflection_probes;
    if (!plan.reflection_probes && !scene.reflection_probes.empty()) plan.reflection_probes = scene.reflection_probes;
    if (plan.reflection_probes) std::ranges::for_each(*plan.reflection_probes, complete_turned_box);
    plan.auto_reflections = settings.auto_reflections;
    plan.reflection_error = settings.error;
    plan.transport = settings.samples ? Transport::paths : settings.transport;
    plan.quality = settings.samples ? Quality{0, *settings.samples} : Quality{settings.error, settings.max_samples};
    if (settings.preview) roughen(settings, plan);
    plan_volumes(settings.volumes.empty() ? scene.volumes : settings.volumes, bounds, settings, plan);
    if (plan.reflection_probes) plan.report.reflection_probes = *plan.reflection_probes;
    plan.report.transport = plan.transport;
    plan.report.is_preview = settings.preview;
    plan.lighting = gather_lighting(scene, settings);
    plan.grouped = group_lighting(scene, settings);
    plan_light_groups(plan);
    list_defaults(scene, settings, plan.report);
    for (const Material& material : scene.materials) {
        if (!material.measured) continue;
        const auto& [color, metallic, roughness, error] = material.measured->fit();
        plan.report.measured_materials.push_back({material.name, color, metallic, roughness, error});
    }
    warn_of_emptiness(scene, plan);
    publish_warnings(plan.report, settings.silence);
    return plan;
}

Report plan(const Scene& scene, const Settings& settings) {
    return make_plan(scene, settings).report;
}

Quality preview_quality(const Quality& quality) {
    constexpr Quality rough{0.1f, 4096};
    return {std::max(rough.error, quality.error), std::min(rough.max_samples, quality.max_samples)};
}

std::uint64_t light_probe_seed(const Settings& settings, std::size_t volume, std::size_t probe) {
    return mix_seed(mix_seed(mix_seed(settings.seed, 0), volume), probe);
}

std::uint64_t bricks_seed(const Settings& settings, std::size_t volume) {
    return mix_seed(mix_seed(settings.seed, 3), volume);
}

std::uint64_t lightmap_seed(const Settings& settings) {
    return mix_seed(settings.seed, 4);
}

std::uint64_t solve_seed(const Settings& settings) {
    return mix_seed(settings.seed, 2);
}

std::uint64_t reflection_probe_seed(const Settings& settings, std::size_t probe) {
    return mix_seed(mix_seed(settings.seed, 1), probe);
}

}  // namespace libprobe::bake
