#include "gltf/light_nodes.hpp"

#include <algorithm>

#include "gltf/extras.hpp"
#include "io/fail.hpp"
#include "io/ies.hpp"
#include "io/limits.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake::gltf {

const std::string& LightWishes::only_group() const {
    if (rival_group.empty()) return group;
    fail(
        "its light is in both the light groups \"{}\" and \"{}\". Narrow the \"nodes\" of one, or change the node's "
        "libprobe_light_group.",
        group, rival_group);
}

LightWishes read_light_wishes(const JsonField& node, std::string_view name, const Settings& settings,
                              LightWishes wishes) {
    const auto names_node = [&](const std::vector<std::string>& patterns) {
        return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_pattern(name, pattern); });
    };
    std::vector<std::string> claims;
    if (const auto group = find_extra(node, "libprobe_light_group")) {
        // Blender's text properties start empty, and an empty one takes a node out of its parent's group.
        if (!group->text().empty()) validate_group_name(group->text(), group->path());
        claims.push_back(group->text());
    }
    for (const LightGroup& group : settings.light_groups) {
        if (!names_node(group.nodes)) continue;
        std::erase_if(claims, [&](const std::string& claim) { return claim.empty() || claim == group.name; });
        claims.push_back(group.name);
    }
    if (!claims.empty()) wishes.group = claims[0], wishes.rival_group = claims.size() > 1 ? claims[1] : "";

    if (const auto mode = find_extra(node, "libprobe_light_mode"))
        wishes.mode = static_cast<LightMode>(mode->choice({"indirect", "baked"}));
    if (const auto channel = find_extra(node, "libprobe_occlusion_channel"))
        wishes.occlusion_channel = static_cast<std::uint32_t>(channel->whole(limits::occlusion_channels - 1));
    for (const LampRule& rule : settings.scene_lights.lamps) {
        if (!names_node(rule.nodes)) continue;
        if (rule.mode) wishes.mode = rule.mode;
        if (rule.occlusion_channel) wishes.occlusion_channel = rule.occlusion_channel;
    }
    return wishes;
}

std::optional<Light> read_punctual_light(const Document& document, const JsonField& node,
                                         const NodeTransform& transform, float unit_scale) {
    const auto reference = find_extension(node, "KHR_lights_punctual");
    if (!reference) return std::nullopt;
    const JsonField list = document.json().at("extensions").at("KHR_lights_punctual");
    const JsonField json = list.at("lights").item(reference->at("light").index_into(list, "lights"));
    const auto color = json.numbers_or<3>("color", {1, 1, 1});
    Light light{.type = static_cast<LightType>(json.at("type").choice({"directional", "point", "spot"})),
                .color{color[0], color[1], color[2]},
                .intensity = json.number_or("intensity", 1),
                .position = to_transform(transform).translation,
                .direction = to_vec3(-transform.linear().col(2).normalized().cast<float>()),
                .range = std::min(json.number_or("range", 0) * unit_scale, limits::coordinate)};
    if (const auto spot = json.find("spot")) {
        light.outer_cone = std::min(spot->number_or("outerConeAngle", light.outer_cone), pi / 2);
        light.inner_cone = std::min(spot->number_or("innerConeAngle", 0), light.outer_cone);
    }
    return light;
}

std::optional<Light> IesLights::read(const JsonField& node, const NodeTransform& transform) {
    const auto reference = find_extension(node, "EXT_lights_ies");
    if (!reference) return std::nullopt;
    const JsonField list = document_.json().at("extensions").at("EXT_lights_ies");
    const std::size_t index = reference->at("light").index_into(list, "lights");
    std::shared_ptr<const SkyImage>& profile = profiles_[index];
    if (!profile) {
        const JsonField source = list.at("lights").item(index);
        const auto uri = source.find("uri");
        profile = std::make_shared<SkyImage>(within(source.path(), [&] {
            return uri ? decode_ies(document_.fetch(uri->text()))
                       : decode_ies(
                             document_.view(source.at("bufferView").index_into(document_.json(), "bufferViews")));
        }));
    }
    const auto color = reference->numbers_or<3>("color", {1, 1, 1});
    Light light{.color = to_rgb(Color(color.data()).max(0).min(1)),
                .intensity = reference->number_or("multiplier", 1),
                .position = to_transform(transform).translation,
                .direction = to_vec3(-transform.linear().col(2).normalized().cast<float>()),
                .ies = profile};
    // The plane of 0 degrees is the node's +X.
    const Vec3 side = to_transform(transform).x;
    const LampFrame frame = lamp_frame(light);
    light.rotation = std::atan2(dot(side, frame.up), dot(side, frame.right));
    return light;
}

}  // namespace libprobe::bake::gltf
