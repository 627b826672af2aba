// Walks the default scene of a glTF file, and gathers its meshes, lights, cameras and placements.

#include "gltf/blender.hpp"
#include "gltf/extras.hpp"
#include "gltf/light_nodes.hpp"
#include "gltf/meshes.hpp"
#include "gltf/stand_ins.hpp"
#include "io/fail.hpp"
#include "io/warnings.hpp"
#include "libprobe/bake/gltf.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace gltf {
namespace {

Light read_light(const JsonField& json, const NodeTransform& transform, float unit_scale) {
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

class SceneReader {
public:
    SceneReader(const std::filesystem::path& file, const Settings& settings)
        : document_(file),
          settings_(settings),
          hierarchy_(build_hierarchy(model_)),
          visited_(model_.nodes.size()),
          is_animated_(settings.lightmaps ? animated_nodes(document_) : visited_) {
        validate_unit_scale(settings.unit_scale);
        for (NodeTransform& transform : hierarchy_.world) transform.prescale(double{settings.unit_scale.value_or(1)});
        loaded_.files = document_.named_files();
        loaded_.files.insert(loaded_.files.begin(), file);
    }

    LoadedScene read() && {
        for (const int node : roots()) visit(node, {});
        validate(scene_.lights, "the scene's lights");
        if (settings_.volumes.empty()) validate(scene_.volumes, settings_.spacing, "the scene's volumes");
        if (!settings_.reflection_probes) validate(scene_.reflection_probes, "the scene's reflection probes");
        read_meshes(document_, hierarchy_, mesh_nodes_, settings_, loaded_);

        group_emitters();
        for (Instance& instance : scene_.instances) instance.casts_shadow = casts_shadow_[instance.origin.value().node];

        warn_of_idle("exclude_nodes", settings_.exclude_nodes);
        warn_of_idle("no_shadow_nodes", settings_.no_shadow_nodes);
        for (const LightGroup& group : settings_.light_groups)
            warn_of_idle(fmt::format("the nodes of the light group \"{}\"", group.name), group.nodes);
        for (const LampRule& rule : settings_.scene_lights.lamps) warn_of_idle("scene_lights.lamps", rule.nodes);
        if (auto warning = blender_units_warning(model_.asset.generator, scene_, settings_)) {
            warn(loaded_, "blender-units", "scene_lights.scale", "{}", *warning);
        }
        warn_of_stand_ins(document_, hierarchy_, loaded_);
        publish_warnings(loaded_, settings_.silence);
        return std::move(loaded_);
    }

private:
    void warn_of_idle(std::string_view field, std::span<const std::string> patterns) {
        for (const std::string& pattern : patterns) {
            const auto fits = [&](const tinygltf::Node& node) { return matches_pattern(node.name, pattern); };
            if (std::ranges::any_of(model_.nodes, fits)) continue;
            warn(loaded_, "unmatched-pattern", pattern,
                 "{}: no node is named \"{}\". Case matters, and * stands for any text.", field, pattern);
        }
    }

    void group_emitters() {
        for (Instance& instance : scene_.instances) {
            if (scene_.materials[scene_.meshes[instance.mesh].material].emission == Rgb{}) continue;
            const auto node = static_cast<int>(instance.origin.value().node);
            instance.light_group = within(document_.node_label(node), [&] { return light_wishes_[node].only_group(); });
        }
    }

    /// Those of the default scene, or of the first, or of all trees in a file without scenes.
    [[nodiscard]] std::vector<int> roots() const {
        if (!model_.scenes.empty()) return model_.scenes[std::max(model_.defaultScene, 0)].nodes;
        std::vector<int> nodes;
        for (std::size_t node = 0; node < model_.nodes.size(); ++node) {
            if (hierarchy_.parents[node] < 0) nodes.push_back(static_cast<int>(node));
        }
        return nodes;
    }

    void visit(int node, LightmapWishes lightmap) {
        if (visited_[node]) return;  // Some exporters list children among a scene's roots.
        visited_[node] = true;
        if (!within(document_.node_label(node), [&] { return add_node(node, lightmap); })) return;
        for (const int child : model_.nodes[node].children) {
            if (visited_[child]) continue;
            light_wishes_[child] = light_wishes_[node];
            casts_shadow_[child] = casts_shadow_[node];
            visit(child, lightmap);
        }
    }

    /// Returns false if the node is left out, and with it its children.
    bool add_node(int node, LightmapWishes& lightmap) {
        const JsonField json = document_.json("nodes", node);
        const NodeRole role = role_of(json);
        if (role == NodeRole::exclude || is_hidden(json, model_.nodes[node].name)) return false;
        lightmap = read_lightmap_wishes(json, lightmap);
        lightmap.is_animated |= is_animated_[node];
        LightWishes& wishes = light_wishes_[node];
        wishes = read_light_wishes(json, model_.nodes[node].name, settings_, wishes);
        casts_shadow_[node] = read_casts_shadow(json).value_or(casts_shadow_[node]) &&
                              !is_named(model_.nodes[node].name, settings_.no_shadow_nodes);

        // A mesh on a placement is only there to show its box.
        if (role == NodeRole::volume) scene_.volumes.push_back(read_volume(document_, hierarchy_, node));
        if (role == NodeRole::reflection) {
            scene_.reflection_probes.push_back(read_reflection_probe(document_, hierarchy_, node));
        }
        if (role != NodeRole::none) return true;

        const tinygltf::Node& source = model_.nodes[node];
        const NodeTransform& transform = hierarchy_.world[node];
        if (source.mesh >= 0) mesh_nodes_.push_back({node, lightmap});
        if (const auto reference = find_extension(json, "KHR_lights_punctual")) {
            const JsonField list = document_.json().at("extensions").at("KHR_lights_punctual");
            Light light = read_light(list.at("lights").item(reference->at("light").index_into(list, "lights")),
                                     transform, settings_.unit_scale.value_or(1));
            // A node that is scaled to nothing gives its light no direction.
            if (light.type == LightType::point || light.direction != Vec3{}) {
                light.occlusion_channel = wishes.occlusion_channel;
                scene_.lights.push_back(light);
                scene_.lamp_options.push_back({source.name, wishes.only_group(), wishes.mode});
            }
        }
        if (source.camera >= 0 && model_.cameras[source.camera].type == "perspective") {
            scene_.cameras.push_back(
                {to_transform(transform), static_cast<float>(model_.cameras[source.camera].perspective.yfov)});
        }
        return true;
    }

    [[nodiscard]] bool is_hidden(const JsonField& json, const std::string& name) const {
        const auto visibility = find_extension(json, "KHR_node_visibility");
        const auto visible = visibility ? visibility->find("visible") : std::nullopt;
        return (visible && !visible->boolean()) || is_named(name, settings_.exclude_nodes);
    }

    static bool is_named(const std::string& name, std::span<const std::string> patterns) {
        return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches_pattern(name, pattern); });
    }

    Document document_;
    const tinygltf::Model& model_ = document_.model();
    const Settings& settings_;
    Hierarchy hierarchy_;
    LoadedScene loaded_;
    Scene& scene_ = loaded_.scene;
    std::vector<bool> visited_, is_animated_;
    std::vector<bool> casts_shadow_ = std::vector(model_.nodes.size(), true);
    std::vector<MeshNode> mesh_nodes_;
    std::vector<LightWishes> light_wishes_{model_.nodes.size()};
};

}  // namespace
}  // namespace gltf

LoadedScene load_gltf(const std::filesystem::path& file, const Settings& settings) {
    return within(file.string(), [&] { return gltf::SceneReader(file, settings).read(); });
}

}  // namespace libprobe::bake
