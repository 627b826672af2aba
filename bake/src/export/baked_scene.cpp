#include "export/baked_scene.hpp"

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "io/fail.hpp"
#include "libprobe/bake/inspect.hpp"
#include "lights/lamp_image.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"

namespace libprobe::bake {
namespace {

const BakedLightmaps& required_lightmaps(const BakedFile& baked, const BakedLevel& level) {
    if (!level.lightmaps || level.lightmaps->pages.empty())
        fail("{} has no lightmaps. Bake it with --lightmaps.", label_of(baked));
    return *level.lightmaps;
}

Settings recorded_settings(const BakedFile& baked, const LightRecord& record, const std::optional<Settings>& given) {
    Settings settings = within(label_of(baked), [&] { return record.settings(); });
    if (!given) return settings;
    if (const auto key = baked.changed_setting(*given)) {
        fail(
            "{}: \"{}\" is not as it was when {} was baked. Bake again, or leave the settings out to export the light "
            "as it was baked.",
            given->files.empty() ? "the settings" : path_text(given->files[0]), *key, label_of(baked));
    }
    // These are the same, but have their skies in full.
    settings.sky = given->sky, settings.light_groups = given->light_groups, settings.time_of_day = given->time_of_day;
    return settings;
}

/// A bake of version 0.2 holds only its `exclude_nodes`.
Settings trusted_settings(const BakedFile& baked, const std::optional<Settings>& given,
                          std::vector<std::string>& warnings) {
    Settings settings = given.value_or(Settings{});
    settings.exclude_nodes = baked.light()->lightmaps->excluded_nodes;
    warnings.push_back(fmt::format(
        "{} is from version 0.2, and does not hold its settings. {}", label_of(baked),
        given ? "Its light matches the lamps and the sky only if those given are the bake's."
              : "The lamps and the sky are those of the level alone. If the bake had settings, give them with -c."));
    return settings;
}

DrawnLight drawn_light(const Scene& scene, const Settings& settings, const GroupChoice& mix,
                       std::vector<std::string>& warnings) {
    const Lighting lighting = chosen_lighting(scene, settings, mix);
    DrawnLight drawn{.sky = lighting.sky, .bounds = plan(scene, settings).bounds};
    bool has_stand_ins = false;
    for (std::size_t i = 0; i < lighting.lights.size(); ++i) {
        const Light& light = lighting.lights[i];
        if (light.mode != LightMode::indirect || light.color * light.intensity == Rgb{}) continue;
        const bool is_own = i < scene.lamp_options.size() && !lighting.is_default_daylight && !light.ies;
        has_stand_ins |= light.type == LightType::area || light.ies || light.cookie;
        drawn.lamps.push_back({plain_stand_in(light), is_own ? scene.lamp_options[i].node : std::nullopt});
    }
    if (has_stand_ins) {
        warnings.emplace_back(
            "area lamps, IES profiles and cookies are drawn as plain lamps of the same flux, so their direct light is "
            "only roughly right. Bake them with \"mode\": \"baked\".");
    }
    for (std::size_t i = 0; i < lighting.emitter_tints.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const bool emits = scene.materials[scene.meshes[instance.mesh].material].emission != Rgb{};
        if (emits && lighting.emitter_tints[i] != Rgb{1, 1, 1})
            drawn.emission_by_node[instance.origin.value().node] = lighting.emitter_tints[i];
    }
    return drawn;
}

}  // namespace

BakedScene::BakedScene(const BakedFile& baked, const BakedLevel& level, const GltfSource& gltf,
                       const std::optional<Settings>& given, const GroupChoice& mix, std::vector<std::string>& warnings)
    : source(gltf), lightmaps(required_lightmaps(baked, level)) {
    const std::optional<LightRecord>& record = baked.content().record.light;
    settings = record ? recorded_settings(baked, *record, given) : trusted_settings(baked, given, warnings);
    settings.lightmaps.emplace();
    // No probe is placed, so a level's own volumes and reflection probes are not even checked.
    settings.volumes = {{.bounds = {}}};
    settings.reflection_probes = no_reflection_probes;
    LoadedScene loaded = load_gltf(source, settings);
    if (!record && !lightmaps_fit(baked.light(), loaded.scene)) {
        // A bake of version 0.2 has the collision meshes, and none of the levels that MSFT_lod lists.
        settings.keep_nodes = {"*"};
        loaded = load_gltf(source, settings);
    }
    if (const auto change = baked.compare(loaded.scene)) {
        fail("{} is not the scene that was baked: {}. Give that one, or bake this one.{}", path_text(source.file),
             change->what, record ? "" : " If the bake had a unit_scale, give its settings with -c.");
    }
    if (record && !record->has_lamps_of(loaded.scene)) {
        fail("the lamps of {} have changed since {} was baked, and would not match its light. Bake again.",
             path_text(source.file), label_of(baked));
    }
    scene = std::move(loaded.scene);
    inputs = std::move(loaded.files);
    if (given) inputs.insert(inputs.end(), given->files.begin(), given->files.end());
    drawn = drawn_light(scene, settings, mix, warnings);
    has_small_sky = !given && drawn.sky.image;
}

}  // namespace libprobe::bake
