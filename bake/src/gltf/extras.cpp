#include "gltf/extras.hpp"

#include <algorithm>

#include "gltf/accessor.hpp"
#include "io/fail.hpp"
#include "io/spelling.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake::gltf {
namespace {

/// Blender has had boolean properties only since 3.5, and before that wrote 0 and 1.
bool read_switch(const JsonField& field) {
    return field.is_number() ? field.whole(1) == 1 : field.boolean();
}

Box box_around_cube(const NodeTransform& transform) {
    const Eigen::Vector3d centre = transform.translation(), half = transform.linear().cwiseAbs().rowwise().sum();
    return {to_vec3((centre - half).cast<float>()), to_vec3((centre + half).cast<float>())};
}

/// Empty if the cube's edges lie along the axes, or if it is flat or sheared.
std::optional<TurnedBox> turned_cube(const NodeTransform& transform) {
    const Eigen::Vector3d half = transform.linear().colwise().norm();
    Eigen::Matrix3d axes = transform.linear() * half.cwiseInverse().asDiagonal();
    if (!axes.allFinite() || !axes.isUnitary(1e-3) || axes.cwiseAbs().sum() < 3.001) return std::nullopt;
    if (axes.determinant() < 0) axes.col(0) *= -1;
    const Eigen::Quaternionf turn = Eigen::Quaterniond(axes).normalized().cast<float>();
    return TurnedBox{to_vec3(transform.translation().cast<float>()),
                     to_vec3(2 * half.cast<float>()),
                     {turn.x(), turn.y(), turn.z(), turn.w()}};
}

/// Exporters write a channel for every node that has a key, even if its value never changes.
bool changes_value(Document& document, const JsonField& sampler) {
    const Accessor values(document, sampler.at("output").index_into(document.json(), "accessors"));
    const auto interpolation = sampler.find("interpolation");
    // A spline has a tangent on each side of a value.
    const std::size_t step = interpolation && interpolation->text() == "CUBICSPLINE" ? 3 : 1, first = step / 2;
    for (std::size_t i = first + step; i < values.count(); i += step) {
        const Eigen::Array4f from(values.floats<4>(first).data()), to(values.floats<4>(i).data());
        if (!((to - from).abs() <= 1e-5f * (1 + from.abs())).all()) return true;
    }
    return false;
}

}  // namespace

std::optional<JsonField> find_extra(const JsonField& node, std::string_view key) {
    const auto extras = node.find("extras");
    return extras && extras->is_object() ? extras->find(key) : std::nullopt;
}

NodeRole role_of(const JsonField& node) {
    const auto extras = node.find("extras");
    if (!extras || !extras->is_object()) return NodeRole::none;
    const auto name = extras->find("libprobe");
    const NodeRole role =
        name ? static_cast<NodeRole>(name->choice({"exclude", "volume", "reflection", "capture"})) : NodeRole::none;

    std::vector<std::string_view> allowed{"libprobe"};
    if (role == NodeRole::volume) allowed = {"libprobe", "libprobe_spacing", "libprobe_counts", "libprobe_adaptive"};
    if (role == NodeRole::reflection) allowed = {"libprobe", "libprobe_resolution", "libprobe_box"};
    allowed.insert(allowed.end(), {"libprobe_lightmap", "libprobe_texel_size", "libprobe_lightmap_uv",
                                   "libprobe_light_group", "libprobe_light_mode", "libprobe_occlusion_channel",
                                   "libprobe_shadow", "libprobe_keep", "libprobe_lod"});
    for (const std::string& key : extras->keys()) {
        if (role == NodeRole::exclude || !key.starts_with("libprobe") || std::ranges::count(allowed, key) > 0) continue;
        if (!name && (key.starts_with("libprobe_l") || key.starts_with("libprobe_t") || key.starts_with("libprobe_o") ||
                      key.starts_with("libprobe_sh") || key.starts_with("libprobe_k")))
            fail("extras.{} is unknown. {}", key, suggest(key, allowed));
        if (!name) fail("extras.{} needs extras.libprobe beside it: \"exclude\", \"volume\" or \"reflection\"", key);
        fail("extras.{} is unknown for a \"{}\". {}", key, name->text(), suggest(key, allowed));
    }
    return role;
}

VolumePlacement read_volume(const Document& document, const Hierarchy& hierarchy, int node) {
    const JsonField json = document.json("nodes", node);
    VolumePlacement volume{document.model().nodes[node].name, box_around_cube(hierarchy.world[node])};
    const auto spacing = find_extra(json, "libprobe_spacing"), counts = find_extra(json, "libprobe_counts");
    if (spacing && counts) fail("libprobe_spacing and libprobe_counts exclude each other. Remove one.");
    if (spacing) volume.spacing = spacing->number();
    if (counts) {
        const auto items = counts->items(3);
        const auto count = [&](int axis) { return static_cast<std::uint32_t>(items[axis].whole()); };
        volume.counts = {count(0), count(1), count(2)};
    }
    if (const auto adaptive = find_extra(json, "libprobe_adaptive")) volume.adaptive = Adaptive{read_switch(*adaptive)};
    validate(volume, "");
    return volume;
}

ReflectionPlacement read_reflection_probe(const Document& document, const Hierarchy& hierarchy, int node) {
    const JsonField json = document.json("nodes", node);
    int capture = node;
    for (const int child : document.model().nodes[node].children) {
        if (role_of(document.json("nodes", child)) == NodeRole::capture) capture = child;
    }
    ReflectionPlacement probe{to_vec3(hierarchy.world[capture].translation().cast<float>())};
    if (const auto resolution = find_extra(json, "libprobe_resolution")) {
        probe.resolution = static_cast<std::uint32_t>(resolution->whole());
    }
    const auto box = find_extra(json, "libprobe_box");
    if (!box || read_switch(*box)) probe.box = box_around_cube(hierarchy.world[node]);
    validate(probe, "");
    // A capture point outside the turned cube stays valid within the box around it.
    const auto turned = probe.box ? turned_cube(hierarchy.world[node]) : std::nullopt;
    const Eigen::Vector3d within = hierarchy.world[node].inverse() * hierarchy.world[capture].translation();
    if (turned && within.cwiseAbs().maxCoeff() <= 1) probe.turned_box = turned;
    return probe;
}

LightmapWishes read_lightmap_wishes(const JsonField& node, LightmapWishes wishes) {
    // An object is the rectangle that probe-export wrote.
    if (const auto wanted = find_extra(node, "libprobe_lightmap"); wanted && !wanted->is_object())
        wishes.is_wanted = read_switch(*wanted);
    if (const auto size = find_extra(node, "libprobe_texel_size")) {
        wishes.texel_size = size->number();
        validate_texel_size(wishes.texel_size, size->path());
    }
    if (const auto set = find_extra(node, "libprobe_lightmap_uv")) wishes.uv_set = set->whole();
    return wishes;
}

std::vector<bool> animated_nodes(Document& document) {
    std::vector<bool> is_animated(document.model().nodes.size());
    const auto animations = document.json().find("animations");
    for (const JsonField& animation : animations ? animations->items() : std::vector<JsonField>()) {
        for (const JsonField& channel : animation.at("channels").items()) {
            const JsonField target = channel.at("target");
            const auto node = target.find("node");
            if (!node || target.at("path").text() == "weights") continue;
            const std::size_t index = node->index_into(document.json(), "nodes");
            is_animated[index] =
                is_animated[index] ||
                changes_value(document,
                              animation.at("samplers").item(channel.at("sampler").index_into(animation, "samplers")));
        }
    }
    return is_animated;
}

std::optional<bool> read_flag(const JsonField& node, std::string_view key) {
    const auto flag = find_extra(node, key);
    return flag ? std::optional(read_switch(*flag)) : std::nullopt;
}

}  // namespace libprobe::bake::gltf
