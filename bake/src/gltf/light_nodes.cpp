#include "gltf/light_nodes.hpp"

#include <algorithm>

#include "gltf/extras.hpp"
#include "io/fail.hpp"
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

}  // namespace libprobe::bake::gltf
