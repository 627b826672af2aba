#include "edit/placing.hpp"

#include <fmt/core.h>

#include "libprobe/runtime/reflection_set.hpp"

namespace libprobe::viewer {
namespace {

bool is_sun(const bake::Light& light) {
    return light.type == bake::LightType::directional && light.intensity > 0;
}

/// Up to the nearest wall along each axis.
Box room_around(const Level& level, const Vector3& point, float scale) {
    const float farthest = 5 * scale;
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3 along = Vector3::Unit(axis);
        box.min[axis] = point[axis] - std::min(farthest, level.world.free_distance({point, -along}));
        box.max[axis] = point[axis] + std::min(farthest, level.world.free_distance({point, along}));
    }
    return box;
}

void write_scene_volumes(const Session& session, JsonText& json) {
    if (!session.settings().volumes.empty()) return;
    for (const bake::VolumePlacement& volume : session.level()->scene.volumes) add_item(json, volume);
}

void write_reflections(const Session& session, JsonText& json) {
    if (session.settings().reflection_probes) return;
    const std::vector<bake::ReflectionPlacement>& of_scene = session.level()->scene.reflection_probes;
    for (const bake::ReflectionPlacement& probe : of_scene) add_item(json, probe);
    const runtime::ReflectionSet baked(session.light().baked->probes());
    for (std::size_t i = 0; i < baked.size() && of_scene.empty(); ++i) {
        const runtime::ReflectionProbeInfo probe = baked.probe(i);
        add_item(json, {probe.position, session.settings().auto_reflections.resolution, probe.box, probe.turned_box});
    }
}

bake::Light new_light(NewItem kind, const Vector3& point, float exposure) {
    constexpr float lux_at_no_exposure = 3;  // A pale wall is then nearly white.
    constexpr float suns_diameter = 0.53f * degree, bulb_radius = 0.05f;
    const float intensity = std::exp2(std::round(-exposure)) * lux_at_no_exposure;
    if (kind == NewItem::sun) {
        return {.type = bake::LightType::directional,
                .intensity = intensity,
                .direction{-0.4f, -0.85f, -0.3f},
                .angular_diameter = suns_diameter};
    }
    if (kind == NewItem::area_light)
        return {.type = bake::LightType::area, .intensity = intensity, .position = to_vec3(point)};
    return {.type = kind == NewItem::spot_light ? bake::LightType::spot : bake::LightType::point,
            .intensity = intensity,
            .position = to_vec3(point),
            .radius = bulb_radius,
            .inner_cone = 30 * degree};
}

/// Leaving its node out must cost nothing else: no mesh, and no other light of that name.
bool can_exclude_alone(const Session& session, const std::string& node) {
    if (node.empty()) return false;
    bake::Settings without = session.settings();
    without.exclude_nodes.push_back(node);
    const bake::Scene &all = session.level()->scene, rest = load_scene(session.sources().scene, without).scene;
    return rest.lights.size() + 1 == all.lights.size() && rest.instances.size() == all.instances.size();
}

Item copy_scene_light(const Session& session, std::size_t index, JsonText& json) {
    const bake::Scene& scene = session.level()->scene;
    const bake::Settings& settings = session.settings();
    const bake::LampOptions& options = scene.lamp_options.at(index);
    bake::Light light = scene.lights[index];
    if (light.ies)
        throw bake::Error(
            "the level holds an IES profile, which the settings cannot take over. Edit its lamps in the level.");
    light.mode = options.mode.value_or(settings.scene_lights.mode);
    light.intensity *= settings.scene_lights.scale;
    if (options.light_group.empty()) return add_item(json, light);

    const std::string name = json_string(options.light_group);
    auto group = static_cast<std::size_t>(
        std::ranges::find(settings.light_groups, options.light_group, &bake::LightGroup::name) -
        settings.light_groups.begin());
    if (group >= settings.light_groups.size()) {
        // Only the scene names this group, unless a copy before this one has added it.
        const auto name_at = [&] { return fmt::format("light_groups/{}/name", group); };
        while (json.has(name_at()) && json.at(name_at()) != name) ++group;
        json.set(name_at(), name);
    }
    // Its node is left out, and a pattern that fits no node would bring a warning.
    const std::string nodes = fmt::format("light_groups/{}/nodes", group);
    for (std::size_t i = json.size(nodes); i-- > 0;) {
        const std::string path = fmt::format("{}/{}", nodes, i);
        const bool is_excluded = json.at("exclude_nodes").find(json.at(path)) != std::string_view::npos;
        if (is_excluded && json.at(path) == json_string(options.name)) json.remove(path);
    }
    return add_item(json, light, group);
}

}  // namespace

std::optional<Item> place_item(Session& session, NewItem kind, const View& view) {
    const Level& level = *session.level();
    const float scale = view.character.scale;
    const Ray ahead{view.camera.eye, view.camera.forward()};
    const float free = level.world.free_distance(ahead);
    const Vector3 point =
        ahead.origin + std::min(view.camera.orbit_radius, std::max(free - scale, free / 2)) * ahead.direction;
    Item item;
    const bool is_added = session.edit([&](JsonText& json) {
        Bounds room = to_eigen(room_around(level, point, scale));
        if (kind == NewItem::volume) {
            write_scene_volumes(session, json);
            // Probes lie on the faces of a volume, and would be in the walls.
            const Vector3 inset = (room.sizes() / 4).cwiseMin(0.25f * scale);
            room = {room.min() + inset, room.max() - inset};
            item = add_item(json, {.bounds = to_box(room), .spacing = scale, .adaptive = bake::Adaptive{}});
        } else if (kind == NewItem::reflection) {
            write_reflections(session, json);
            item = add_item(json, {to_vec3(point), session.settings().auto_reflections.resolution, to_box(room)});
        } else {
            keep_daylight(session, json);
            item = add_item(json, new_light(kind, point, view.exposure));
        }
    });
    return is_added ? std::optional(item) : std::nullopt;
}

void keep_volumes(Session& session) {
    session.edit([&](JsonText& json) {
        write_scene_volumes(session, json);
        if (json.size("volumes") > 0) return;
        const runtime::ProbeSet& probes = session.light().baked->probes();
        for (std::size_t i = 0; i < probes.volume_count(); ++i) {
            const runtime::VolumeInfo volume = probes.volume(i);
            add_item(json, {.name = std::string(volume.name),
                            .bounds = volume.grid.bounds,
                            .spacing = std::max({volume.grid.spacing(0), volume.grid.spacing(2), 0.01f}),
                            .adaptive = bake::Adaptive{.enabled = volume.brick_count > 0}});
        }
    });
}

void keep_reflections(Session& session) {
    session.edit([&](JsonText& json) { write_reflections(session, json); });
}

void keep_daylight(const Session& session, JsonText& json) {
    if (!session.lighting().is_default_daylight()) return;
    const bake::ChosenLighting daylight = session.lighting().lighting();
    json.set("sky/color", json_color(daylight.sky.color));
    for (const bake::Light& light : daylight.lights) {
        if (light.intensity * luminance(light.color) > 0) add_item(json, light);
    }
}

std::optional<Item> take_over_light(Session& session, std::size_t scene_light) {
    Item item;
    const bool is_taken = session.edit([&](JsonText& json) {
        const bake::Scene& scene = session.level()->scene;
        if (const std::string& node = scene.lamp_options.at(scene_light).name; can_exclude_alone(session, node)) {
            json.append("exclude_nodes", json_string(node));
            item = copy_scene_light(session, scene_light, json);
            return;
        }
        // The only other way to turn it off turns off all the scene's lights.
        for (std::size_t i = 0; i < scene.lights.size(); ++i) {
            const Item copy = copy_scene_light(session, i, json);
            if (i == scene_light) item = copy;
        }
        json.set("scene_lights/scale", "0");
    });
    return is_taken ? std::optional(item) : std::nullopt;
}

std::optional<Vector3> toward_sun(const Session& session) {
    if (session.groups().mix().size() > 0) return std::nullopt;
    for (const std::vector<bake::Light>* lights : {&session.settings().lights, &session.light().lights}) {
        if (const auto sun = std::ranges::find_if(*lights, is_sun); sun != lights->end())
            return -to_eigen(sun->direction).normalized();
    }
    return std::nullopt;
}

void move_sun(Session& session, const Vector3& toward) {
    if (!toward_sun(session)) return;
    const auto first_sun = [](const std::vector<bake::Light>& lights) {
        return static_cast<std::size_t>(std::ranges::find_if(lights, is_sun) - lights.begin());
    };
    const auto has_own = [&] { return std::ranges::any_of(session.settings().lights, is_sun); };
    if (session.lighting().is_default_daylight()) {
        session.edit([&](JsonText& json) { keep_daylight(session, json); });
    } else if (!has_own()) {
        take_over_light(session, first_sun(session.level()->scene.lights));
    }
    if (!has_own()) return;
    session.edit([&](JsonText& json) {
        const Item sun{Item::Kind::light, first_sun(session.settings().lights)};
        reshape(json, session.settings(), sun, {.has_place = false, .direction = -toward});
    });
}

}  // namespace libprobe::viewer
