// The syntax of a settings file: keys and types. validate() checks the ranges.

#include <algorithm>

#include "core/turned_box.hpp"
#include "io/images.hpp"
#include "settings/read_fields.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

Box read_corners(const JsonField& object) {
    Box box;
    read_value(object.at("min"), box.min);
    read_value(object.at("max"), box.max);
    return box;
}

/// What the key leaves out comes from `adaptive`.
std::optional<Adaptive> read_adaptive(const JsonField& owner, Adaptive adaptive) {
    const auto field = owner.find("adaptive");
    if (!field) return std::nullopt;
    if (!field->is_object() && !field->is_boolean())
        field->refuse("true, false, or an object such as {\"error\": 0.1}");
    adaptive.enabled = field->is_object() || field->boolean();
    if (!field->is_object()) return adaptive;
    field->allow_keys({"error", "min_spacing", "max_bytes", "max_rays"});
    read_key(*field, "error", adaptive.error);
    read_key(*field, "min_spacing", adaptive.min_spacing);
    read_key(*field, "max_bytes", adaptive.max_bytes);
    read_key(*field, "max_rays", adaptive.max_rays);
    return adaptive;
}

std::optional<LightmapSettings> read_lightmaps(const JsonField& field) {
    if (field.is_boolean()) return field.boolean() ? std::optional(LightmapSettings{}) : std::nullopt;
    if (!field.is_object()) field.refuse("true, false, or an object such as {\"texel_size\": 0.1}");
    field.allow_keys({"texel_size", "max_size", "directional", "format", "mips"});
    LightmapSettings lightmaps;
    read_key(field, "texel_size", lightmaps.texel_size);
    read_key(field, "max_size", lightmaps.max_size);
    read_key(field, "directional", lightmaps.directional);
    read_key(field, "format", lightmaps.format);
    read_key(field, "mips", lightmaps.mips);
    return lightmaps;
}

VolumePlacement read_volume(const JsonField& field, const Adaptive& defaults) {
    field.allow_keys({"name", "min", "max", "spacing", "counts", "adaptive"});
    VolumePlacement volume{.adaptive = read_adaptive(field, defaults)};
    refuse_both(field, "spacing", "counts");
    volume.bounds = read_corners(field);
    read_key(field, "name", volume.name);
    read_key(field, "spacing", volume.spacing);
    read_key(field, "counts", volume.counts);
    return volume;
}

TurnedBox read_turned_box(const JsonField& field) {
    field.allow_keys({"center", "size", "rotation"});
    TurnedBox box;
    read_value(field.at("center"), box.center);
    read_value(field.at("size"), box.size);
    const auto rotation = field.find("rotation");
    box.rotation = rotation && rotation->is_number() ? yaw_in_degrees(rotation->number())
                                                     : field.numbers_or<4>("rotation", box.rotation);
    return box;
}

ReflectionPlacement read_reflection_placement(const JsonField& field) {
    ReflectionPlacement probe;
    field.allow_keys({"position", "resolution", "box", "turned_box"});
    read_value(field.at("position"), probe.position);
    read_key(field, "resolution", probe.resolution);
    if (const auto box = field.find("box")) {
        box->allow_keys({"min", "max"});
        probe.box = read_corners(*box);
    }
    if (const auto box = field.find("turned_box")) probe.turned_box = read_turned_box(*box);
    return probe;
}

LampRule read_lamp_rule(const JsonField& field) {
    LampRule rule;
    field.allow_keys({"nodes", "mode", "occlusion_channel"});
    read_value(field.at("nodes"), rule.nodes);
    read_key(field, "mode", rule.mode);
    read_key(field, "occlusion_channel", rule.occlusion_channel);
    return rule;
}

SceneLights read_scene_lights(const JsonField& field) {
    SceneLights lights;
    field.allow_keys({"mode", "scale", "lamps"});
    for (const JsonField& rule : items_of(field, "lamps")) lights.lamps.push_back(read_lamp_rule(rule));
    read_key(field, "mode", lights.mode);
    read_key(field, "scale", lights.scale);
    lights.is_scale_given = field.find("scale").has_value();
    return lights;
}

AutoReflections read_auto_reflections(const JsonField& field) {
    AutoReflections reflections;
    field.allow_keys({"max_count", "resolution"});
    if (const auto count = field.find("max_count"); count && count->is_text()) {
        (void)count->choice({"auto"});
    } else {
        read_key(field, "max_count", reflections.max_count);
    }
    read_key(field, "resolution", reflections.resolution);
    return reflections;
}

std::optional<AmbientOcclusion> read_ambient_occlusion(const JsonField& field) {
    if (field.is_boolean()) return field.boolean() ? std::optional(AmbientOcclusion{}) : std::nullopt;
    if (!field.is_object()) field.refuse("true, false, or an object such as {\"distance\": 0.5}");
    field.allow_keys({"distance", "strength"});
    AmbientOcclusion occlusion;
    read_key(field, "distance", occlusion.distance);
    read_key(field, "strength", occlusion.strength);
    return occlusion;
}

std::shared_ptr<const SkyImage> load_sky_image(const JsonField& field, FilesRead& files) {
    return files.named_by(field, files.images, [&](const std::filesystem::path& file) {
        SkyImage image =
            within(field.path() + " " + path_text(file), [&] { return decode_hdr_image(read_bytes(file)); });
        // Lossy compression and conversions from wider gamuts leave small negative values in many published skies.
        for (Rgb& c : image.texels) c = {std::max(c.r, 0.0f), std::max(c.g, 0.0f), std::max(c.b, 0.0f)};
        return std::make_shared<const SkyImage>(std::move(image));
    });
}

Sky read_sky(const JsonField& field, FilesRead& files) {
    field.allow_keys({"color", "image", "intensity", "rotation"});
    refuse_both(field, "color", "image");
    if (field.find("intensity") && !field.find("color") && !field.find("image")) {
        fail("{}.intensity has nothing to scale. Add \"color\" or \"image\".", field.path());
    }
    Sky sky;
    read_key(field, "color", sky.color);
    read_key(field, "intensity", sky.intensity);
    read_degrees(field, "rotation", sky.rotation);
    if (const auto image = field.find("image")) sky.image = load_sky_image(*image, files);
    return sky;
}

LightGroup read_light_group(const JsonField& field, FilesRead& files) {
    field.allow_keys({"name", "sky", "lights", "nodes", "weight", "darkest_lux"});
    LightGroup group{field.at("name").text()};
    if (const auto sky = field.find("sky")) group.sky = read_sky(*sky, files);
    group.lights = read_lights(field, files);
    read_key(field, "nodes", group.nodes);
    read_key(field, "darkest_lux", group.darkest_lux);
    if (const auto weight = field.find("weight"); weight && weight->is_number()) {
        group.weight = {weight->number(), weight->number(), weight->number()};
    } else {
        read_key(field, "weight", group.weight);
    }
    return group;
}

std::optional<TimeOfDay> read_time_of_day(const JsonField& field, FilesRead& files) {
    if (field.is_boolean()) return field.boolean() ? std::optional(TimeOfDay{}) : std::nullopt;
    if (!field.is_object()) field.refuse("true, false, or an object such as {\"steps\": 9}");
    field.allow_keys({"steps", "hour", "latitude", "day", "north", "intensity", "mode", "sky", "occlusion_channel"});
    TimeOfDay time;
    read_key(field, "steps", time.steps);
    read_key(field, "hour", time.hour);
    read_degrees(field, "latitude", time.latitude);
    read_key(field, "day", time.day);
    read_degrees(field, "north", time.north);
    read_key(field, "intensity", time.intensity);
    read_key(field, "mode", time.mode);
    read_key(field, "occlusion_channel", time.occlusion_channel);
    if (const auto sky = field.find("sky")) time.sky = read_sky(*sky, files);
    return time;
}

Settings read_settings(const JsonField& root, FilesRead files) {
    root.allow_keys({"volumes",
                     "spacing",
                     "reflection_probes",
                     "auto_reflections",
                     "sky",
                     "lights",
                     "scene_lights",
                     "materials",
                     "exclude_nodes",
                     "error",
                     "max_samples",
                     "samples",
                     "seed",
                     "encoding",
                     "leak_guard",
                     "transport",
                     "darkest_lux",
                     "adaptive",
                     "lightmaps",
                     "light_groups",
                     "time_of_day",
                     "unit_scale",
                     "no_shadow_nodes",
                     "silence",
                     "max_albedo",
                     "keep_nodes",
                     "band2",
                     "bounce",
                     "ambient_occlusion",
                     "material_overrides",
                     "node_overrides",
                     "reflection_format",
                     "max_bytes",
                     "$schema"});
    refuse_both(root, "samples", "error");
    refuse_both(root, "samples", "max_samples");

    Settings settings;
    settings.adaptive = read_adaptive(root, {});
    if (const auto volumes = root.find("volumes")) {
        for (const JsonField& volume : volumes->items())
            settings.volumes.push_back(read_volume(volume, settings.adaptive.value_or(Adaptive{})));
    }
    read_key(root, "spacing", settings.spacing);
    if (const auto probes = root.find("reflection_probes")) {
        if (!probes->is_text()) {
            std::ranges::transform(probes->items(), std::back_inserter(settings.reflection_probes.emplace()),
                                   read_reflection_placement);
        } else if (probes->text() != "auto") {
            probes->refuse("\"auto\", a list of probes, or [] for none");
        }
    }
    if (const auto automatic = root.find("auto_reflections"))
        settings.auto_reflections = read_auto_reflections(*automatic);
    settings.lights = read_lights(root, files);
    if (const auto lights = root.find("scene_lights")) settings.scene_lights = read_scene_lights(*lights);
    read_key(root, "materials", settings.materials);
    read_key(root, "exclude_nodes", settings.exclude_nodes);
    read_key(root, "no_shadow_nodes", settings.no_shadow_nodes);
    read_key(root, "keep_nodes", settings.keep_nodes);
    read_key(root, "max_albedo", settings.max_albedo);
    read_key(root, "unit_scale", settings.unit_scale);
    read_key(root, "silence", settings.silence);
    read_key(root, "error", settings.error);
    read_key(root, "max_samples", settings.max_samples);
    read_key(root, "samples", settings.samples);
    read_key(root, "seed", settings.seed);
    read_key(root, "encoding", settings.encoding);
    read_key(root, "leak_guard", settings.leak_guard);
    read_key(root, "transport", settings.transport);
    read_key(root, "darkest_lux", settings.darkest_lux);
    read_key(root, "band2", settings.band2);
    read_key(root, "bounce", settings.bounce);
    read_key(root, "reflection_format", settings.reflection_format);
    read_key(root, "max_bytes", settings.max_bytes);
    if (const auto occlusion = root.find("ambient_occlusion"))
        settings.ambient_occlusion = read_ambient_occlusion(*occlusion);
    settings.material_overrides = read_material_overrides(root, files);
    settings.node_overrides = read_node_overrides(root);
    if (settings.samples && root.find("transport") && settings.transport == Transport::shared)
        fail(
            "samples means independent paths, but transport is \"shared\". Remove one, or give an error in place of "
            "samples.");
    if (const auto lightmaps = root.find("lightmaps")) settings.lightmaps = read_lightmaps(*lightmaps);
    if (const auto sky = root.find("sky")) settings.sky = read_sky(*sky, files);
    if (const auto groups = root.find("light_groups")) {
        for (const JsonField& group : groups->items()) settings.light_groups.push_back(read_light_group(group, files));
    }
    if (const auto time = root.find("time_of_day")) settings.time_of_day = read_time_of_day(*time, files);
    settings.default_daylight = !root.find("sky");
    settings.files = std::move(files.paths);
    return settings;
}

}  // namespace

Settings SettingsReader::parse(std::string_view text, const std::filesystem::path& file) {
    const auto json = parse_json(text_bytes(text), RepeatedKeys::refused);
    Settings settings = read_settings(JsonField(*json), {{file}, images_, tables_, may_read_});
    validate(settings);
    return settings;
}

std::string SettingsReader::checked_text(const std::filesystem::path& file) {
    return within(path_text(file), [&] {
        std::string text(as_text(read_bytes(file, limits::settings_bytes)));
        (void)parse(text, file);
        return text;
    });
}

Settings load_settings(const std::filesystem::path& file) {
    SettingsReader reader;
    return reader.parse(reader.checked_text(file), file);
}

}  // namespace libprobe::bake
