#include "export/baked_scene.hpp"

#include "io/fail.hpp"
#include "libprobe/bake/gltf.hpp"
#include "schedule/fingerprint.hpp"

namespace libprobe::bake {
namespace {

const BakedLightmaps& required_lightmaps(const BakedLevel& level, const ExportOptions& options) {
    if (!level.lightmaps || level.lightmaps->pages.empty()) {
        fail("{} has no lightmaps. Bake it with --lightmaps.",
             options.probes_file.empty() ? "the bake" : options.probes_file.string());
    }
    return *level.lightmaps;
}

void warn_of_other_settings(const LightGroups& of_settings, const ExportOptions& options,
                            std::vector<std::string>& warnings) {
    if (options.settings.empty()) {
        warnings.emplace_back(
            "the lights and the sky are those of the scene alone. If the bake had a settings file, give it with -c.");
        return;
    }
    for (const auto& group : options.weights) {
        if (std::ranges::count(of_settings.names, group.first) > 0) continue;
        warnings.push_back(
            fmt::format("{} lacks the baked light group \"{}\", so the lamps and the sky may not match the baked "
                        "light. Give -c the settings of the bake.",
                        options.settings.string(), group.first));
        return;
    }
}

}  // namespace

BakedScene::BakedScene(const BakedLevel& level, const ExportOptions& options)
    : file(options.scene),
      lightmaps(required_lightmaps(level, options)),
      settings(options.settings.empty() ? Settings{} : load_settings(options.settings)) {
    settings.exclude_nodes = lightmaps.excluded_nodes;
    settings.lightmaps.emplace();
    LoadedScene loaded = load_gltf(file, settings);
    if (geometry_hash(loaded.scene) != lightmaps.geometry_hash) {
        // A bake of version 0.2 has the collision meshes, and none of the levels that MSFT_lod lists.
        settings.keep_nodes = {"*"};
        loaded = load_gltf(file, settings);
    }
    if (geometry_hash(loaded.scene) != lightmaps.geometry_hash) {
        fail(
            "{} is not the scene that was baked: its meshes or their nodes differ. Give --scene that one, or bake this "
            "one. If the bake had a unit_scale or keep_nodes, give its settings with -c.",
            file.string());
    }
    scene = std::move(loaded.scene);
    inputs = std::move(loaded.files);
    inputs.insert(inputs.end(), settings.files.begin(), settings.files.end());
}

DrawnLight drawn_light(const BakedScene& baked, const ExportOptions& options, std::vector<std::string>& warnings) {
    const GroupChoice choice{options.weights, options.hour};
    const LevelInspector inspector(baked.scene, baked.settings, choice);
    warn_of_other_settings(*inspector.groups()->groups, options, warnings);

    const ChosenLighting chosen = inspector.lighting(choice);
    DrawnLight drawn{.sky = chosen.sky, .bounds = to_box(inspector.bounds())};
    for (const Light& light : chosen.lights) {
        if (light.mode == LightMode::indirect && light.color * light.intensity != Rgb{}) drawn.lights.push_back(light);
    }
    if (std::ranges::count(drawn.lights, Falloff::linear, &Light::falloff) > 0) {
        warnings.emplace_back(
            "the engine has no linear falloff, so the direct light of such lamps is only roughly right. Bake them "
            "with \"mode\": \"baked\".");
    }
    for (std::size_t i = 0; i < chosen.emitter_tints.size(); ++i) {
        const Instance& instance = baked.scene.instances[i];
        const bool emits = baked.scene.materials[baked.scene.meshes[instance.mesh].material].emission != Rgb{};
        if (emits && chosen.emitter_tints[i] != Rgb{1, 1, 1})
            drawn.emission_by_node[instance.origin.value().node] = chosen.emitter_tints[i];
    }
    return drawn;
}

}  // namespace libprobe::bake
