// The syntax of a settings file: keys and types. validate() checks the ranges.

#include <algorithm>
#include <numbers>

#include "core/turned_box.hpp"
#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/json.hpp"
#include "libprobe/bake/settings.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

void read_value(const JsonField& field, bool& value) {
    value = field.boolean();
}
void read_value(const JsonField& field, float& value) {
    value = field.number();
}
void read_value(const JsonField& field, std::uint32_t& value) {
    value = static_cast<std::uint32_t>(field.whole());
}
void read_value(const JsonField& field, std::uint64_t& value) {
    value = field.whole(UINT64_MAX);
}
void read_value(const JsonField& field, std::string& value) {
    value = field.text();
}
void read_value(const JsonField& field, Vec3& value) {
    const auto items = field.items(3);
    value = {items[0].number(), items[1].number(), items[2].number()};
}
void read_value(const JsonField& field, Rgb& value) {
    const auto items = field.items(3);
    value = {items[0].number(), items[1].number(), items[2].number()};
}
void read_value(const JsonField& field, std::array<std::uint32_t, 3>& value) {
    const auto items = field.items(3);
    for (int axis = 0; axis < 3; ++axis) read_value(items[axis], value[axis]);
}

// The names are in the order of the enumerators.
void read_value(const JsonField& field, LightType& value) {
    value = static_cast<LightType>(field.choice({"directional", "point", "spot"}));
}
void read_value(const JsonField& field, LightMode& value) {
    value = static_cast<LightMode>(field.choice({"indirect", "baked"}));
}
void read_value(const JsonField& field, Falloff& value) {
    value = static_cast<Falloff>(field.choice({"inverse_square", "linear"}));
}
void read_value(const JsonField& field, Encoding& value) {
    value = static_cast<Encoding>(field.choice({"packed32", "float"}));
}
void read_value(const JsonField& field, MaterialModel& value) {
    value = static_cast<MaterialModel>(field.choice({"diffuse", "pbr"}));
}
void read_value(const JsonField& field, Transport& value) {
    value = static_cast<Transport>(field.choice({"shared", "paths"}));
}
void read_value(const JsonField& field, LightmapFormat& value) {
    value = static_cast<LightmapFormat>(field.choice({"rgb9e5", "bc6h"}));
}

void read_value(const JsonField& field, ReflectionPlacement& probe);
void read_value(const JsonField& field, Light& light);
void read_value(const JsonField& field, LampRule& rule);
void read_value(const JsonField& field, SceneLights& lights);
void read_value(const JsonField& field, AutoReflections& reflections);

template <class T>
void read_value(const JsonField& field, std::vector<T>& values) {
    for (const JsonField& item : field.items()) read_value(item, values.emplace_back());
}
template <class T>
void read_value(const JsonField& field, std::optional<T>& value) {
    read_value(field, value.emplace());
}

/// Leaves `value` at its default if `object` lacks the key.
template <class T>
void read_key(const JsonField& object, std::string_view key, T& value) {
    if (const auto field = object.find(key)) read_value(*field, value);
}

void read_degrees(const JsonField& object, std::string_view key, float& radians) {
    if (const auto field = object.find(key)) radians = static_cast<float>(field->number() * (std::numbers::pi / 180));
}

void refuse_both(const JsonField& object, std::string_view one, std::string_view other) {
    if (object.find(one) && object.find(other)) {
        fail("{} and {} exclude each other. Remove one.", object.at(one).path(), object.at(other).path());
    }
}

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

void read_value(const JsonField& field, ReflectionPlacement& probe) {
    field.allow_keys({"position", "resolution", "box", "turned_box"});
    read_value(field.at("position"), probe.position);
    read_key(field, "resolution", probe.resolution);
    if (const auto box = field.find("box")) {
        box->allow_keys({"min", "max"});
        probe.box = read_corners(*box);
    }
    if (const auto box = field.find("turned_box")) probe.turned_box = read_turned_box(*box);
}

void read_value(const JsonField& field, Light& light) {
    field.allow_keys({"type", "mode", "color", "intensity", "position", "direction", "range", "falloff", "radius",
                      "angular_diameter", "inner_cone", "outer_cone", "occlusion_channel"});
    read_key(field, "type", light.type);
    const auto only_for = [&](bool fits, std::string_view types, std::initializer_list<std::string_view> keys) {
        for (const std::string_view key : keys) {
            if (fits || !field.find(key)) continue;
            fail("{} is only for {} lights. Remove it, or change \"type\".", field.at(key).path(), types);
        }
    };
    only_for(light.type != LightType::directional, "point and spot", {"position", "range", "falloff", "radius"});
    only_for(light.type != LightType::point, "directional and spot", {"direction"});
    only_for(light.type == LightType::directional, "directional", {"angular_diameter"});
    only_for(light.type == LightType::spot, "spot", {"inner_cone", "outer_cone"});

    read_key(field, "mode", light.mode);
    read_key(field, "color", light.color);
    read_key(field, "intensity", light.intensity);
    read_key(field, "position", light.position);
    read_key(field, "direction", light.direction);
    read_key(field, "range", light.range);
    read_key(field, "falloff", light.falloff);
    read_key(field, "radius", light.radius);
    read_degrees(field, "angular_diameter", light.angular_diameter);
    read_degrees(field, "inner_cone", light.inner_cone);
    read_degrees(field, "outer_cone", light.outer_cone);
    read_key(field, "occlusion_channel", light.occlusion_channel);
}

void read_value(const JsonField& field, LampRule& rule) {
    field.allow_keys({"nodes", "mode", "occlusion_channel"});
    read_value(field.at("nodes"), rule.nodes);
    read_key(field, "mode", rule.mode);
    read_key(field, "occlusion_channel", rule.occlusion_channel);
}

void read_value(const JsonField& field, SceneLights& lights) {
    field.allow_keys({"mode", "scale", "lamps"});
    read_key(field, "lamps", lights.lamps);
    read_key(field, "mode", lights.mode);
    read_key(field, "scale", lights.scale);
    lights.is_scale_given = field.find("scale").has_value();
}

void read_value(const JsonField& field, AutoReflections& reflections) {
    field.allow_keys({"max_count", "resolution"});
    if (const auto count = field.find("max_count"); count && count->is_text()) {
        (void)count->choice({"auto"});
    } else {
        read_key(field, "max_count", reflections.max_count);
    }
    read_key(field, "resolution", reflections.resolution);
}

struct FilesRead {
    std::vector<std::filesystem::path> paths;  ///< The settings file, and then the files that it names.
    SettingsReader::Images& images;
    bool may_read;
};

std::shared_ptr<const SkyImage> load_sky_image(const JsonField& field, FilesRead& files) {
    const std::filesystem::path file = resolve_path(files.paths[0].parent_path(), field.text());
    files.paths.push_back(file);
    if (const auto known = files.images.find(file); known != files.images.end()) return known->second;
    if (!files.may_read) field.refuse("one of the images that came with these settings");
    SkyImage image = within(field.path() + " " + path_text(file), [&] { return decode_hdr_image(read_bytes(file)); });
    // Lossy compression and conversions from wider gamuts leave small negative values in many published skies.
    for (Rgb& c : image.texels) c = {std::max(c.r, 0.0f), std::max(c.g, 0.0f), std::max(c.b, 0.0f)};
    return files.images[file] = std::make_shared<const SkyImage>(std::move(image));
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
    read_key(field, "lights", group.lights);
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
            read_value(*probes, settings.reflection_probes);
        } else if (probes->text() != "auto") {
            probes->refuse("\"auto\", a list of probes, or [] for none");
        }
    }
    read_key(root, "auto_reflections", settings.auto_reflections);
    read_key(root, "lights", settings.lights);
    read_key(root, "scene_lights", settings.scene_lights);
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
    Settings settings = read_settings(JsonField(*json), {{file}, images_, may_read_});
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
