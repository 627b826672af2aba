// Walks the default scene of a glTF file, and gathers its meshes, lights, cameras and placements.

#include "gltf/read_level.hpp"

#include "gltf/blender.hpp"
#include "gltf/extras.hpp"
#include "gltf/light_nodes.hpp"
#include "gltf/meshes.hpp"
#include "gltf/names.hpp"
#include "gltf/overrides.hpp"
#include "gltf/stand_ins.hpp"
#include "gltf/unread_extensions.hpp"
#include "io/fail.hpp"
#include "io/warnings.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake::gltf {
namespace {

/// What a node and its ancestors say of its shadow.
struct ShadowWishes {
    std::optional<bool> casts_shadow;
    bool is_kept = false;
};

class SceneReader {
public:
    SceneReader(const GltfSource& source, const Settings& settings)
        : document_(source, settings),
          settings_(settings),
          hierarchy_(build_hierarchy(model_)),
          visited_(model_.nodes.size()),
          is_animated_(animated_nodes(document_)) {
        validate_unit_scale(settings.unit_scale);
        for (NodeTransform& transform : hierarchy_.world) transform.prescale(double{settings.unit_scale.value_or(1)});
        loaded_.files = document_.named_files();
        if (!source.content) loaded_.files.insert(loaded_.files.begin(), source.file);
    }

    ReadLevel read() && {
        for (const int node : roots()) visit(node, {});
        visit_coarser_levels();
        validate(scene_.lights, "the scene's lights");
        if (settings_.volumes.empty()) validate(scene_.volumes, settings_.spacing, "the scene's volumes");
        if (!settings_.reflection_probes) validate(scene_.reflection_probes, "the scene's reflection probes");
        leave_out_collision_meshes(document_, hierarchy_, is_kept_, mesh_nodes_, scene_);
        read_meshes(document_, hierarchy_, mesh_nodes_, settings_, loaded_);

        group_emitters();
        decide_shadows();
        follow_material_wishes();
        mark_levels_of_detail(document_, hierarchy_, is_kept_, listed_levels_, scene_);
        scene_.has_blender_lamps = may_have_blender_units(model_.asset.generator, scene_.lights);

        warn_of_idle("exclude_nodes", settings_.exclude_nodes);
        warn_of_idle("no_shadow_nodes", settings_.no_shadow_nodes);
        warn_of_idle("keep_nodes", settings_.keep_nodes);
        for (const LightGroup& group : settings_.light_groups)
            warn_of_idle(fmt::format("the nodes of the light group \"{}\"", group.name), group.nodes);
        for (const LampRule& rule : settings_.scene_lights.lamps) warn_of_idle("scene_lights.lamps", rule.nodes);
        for (const NodeOverride& rule : settings_.node_overrides) warn_of_idle("node_overrides", rule.names);
        warn_of_idle_materials();
        name_unread_extensions(document_, loaded_);
        publish_warnings(loaded_, settings_.silence);
        std::vector<InstanceHints> hints = instance_hints();
        return {std::move(loaded_), std::move(hints)};
    }

private:
    /// Those of MSFT_lod are in no scene, and each stands in for the node that lists it.
    void visit_coarser_levels() {
        for (int node = 0; node < std::ssize(model_.nodes); ++node) {
            if (!is_shown_[node] || is_kept_[node]) continue;
            const auto extension = find_extension(document_.json("nodes", node), "MSFT_lod");
            if (!extension) continue;
            std::vector<int>& levels = listed_levels_.emplace_back(1, node);
            for (const JsonField& id : extension->at("ids").items()) {
                const auto coarser = static_cast<int>(id.index_into(document_.json(), "nodes"));
                levels.push_back(coarser);
                if (visited_[coarser]) continue;
                if (hierarchy_.parents[coarser] < 0 && hierarchy_.parents[node] >= 0)
                    move_under(coarser, hierarchy_.world[hierarchy_.parents[node]] *
                                            Eigen::Scaling(1.0 / settings_.unit_scale.value_or(1)));
                shadow_wishes_[coarser] = shadow_wishes_[node];
                visit(coarser, lightmap_wishes_[node]);
            }
        }
    }

    void move_under(int node, const NodeTransform& parent) {
        hierarchy_.world[node] = parent * hierarchy_.world[node];
        for (const int child : model_.nodes[node].children) move_under(child, parent);
    }

    /// What moves would leave its shadow behind. But if all does, the level is a model, and is baked as it stands.
    void decide_shadows() {
        const auto moves = [&](int node) { return lightmap_wishes_[node].is_animated || model_.nodes[node].skin >= 0; };
        const bool is_model = std::ranges::all_of(mesh_nodes_, moves, &MeshNode::node);
        for (const auto& [node, lightmap] : mesh_nodes_) {
            std::optional<bool>& casts_shadow = shadow_wishes_[node].casts_shadow;
            if (casts_shadow || is_kept_[node] || is_model || !moves(node)) continue;
            casts_shadow = false;
            scene_.defaults.push_back(
                {"moving", document_.node_subject(node),
                 document_.node_label(node) + " is animated or skinned, and casts no baked shadow."});
        }
        for (Instance& instance : scene_.instances)
            instance.casts_shadow = shadow_wishes_[instance.origin.value().node].casts_shadow.value_or(true);
    }

    void follow_material_wishes() {
        for (Material& material : scene_.materials) {
            const MaterialWishes wishes = material_wishes(settings_, material.name);
            material.measured = wishes.measured;
            material_shadows_.push_back(wishes.casts_shadow);
        }
        for (Instance& instance : scene_.instances)
            instance.casts_shadow = material_shadow(instance).value_or(instance.casts_shadow);
    }

    [[nodiscard]] std::optional<bool> material_shadow(const Instance& instance) const {
        return material_shadows_[scene_.meshes[instance.mesh].material];
    }

    void warn_of_idle_materials() {
        for (const MaterialOverride& rule : settings_.material_overrides) {
            for (const std::string& pattern : rule.names) {
                const auto fits = [&](const Material& material) { return matches_pattern(material.name, pattern); };
                if (std::ranges::any_of(scene_.materials, fits)) continue;
                warn(
                    loaded_, "unmatched-pattern", pattern,
                    "material_overrides: no mesh has a material named \"{}\". Case matters, and * stands for any text.",
                    pattern);
            }
        }
    }

    [[nodiscard]] std::vector<InstanceHints> instance_hints() const {
        std::vector<InstanceHints> hints;
        hints.reserve(scene_.instances.size());
        for (const Instance& instance : scene_.instances) {
            const std::uint32_t node = instance.origin.value().node;
            const int parent = hierarchy_.parents[node];
            const auto is_named = [&](const auto& names) {
                return names(instance.name) || (parent >= 0 && names(model_.nodes[parent].name)) ||
                       names(model_.meshes[model_.nodes[node].mesh].name) ||
                       names(scene_.materials[scene_.meshes[instance.mesh].material].name);
            };
            hints.push_back(
                {is_kept_[node] || material_shadow(instance) == true, is_named(names_sky), is_named(names_clouds)});
        }
        return hints;
    }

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
            shadow_wishes_[child] = shadow_wishes_[node];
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
        lightmap_wishes_[node] = lightmap;
        is_shown_[node] = true;
        read_shadow_wishes(json, node);

        // A mesh on a placement is only there to show its box.
        if (role == NodeRole::volume) scene_.volumes.push_back(read_volume(document_, hierarchy_, node));
        if (role == NodeRole::reflection) {
            scene_.reflection_probes.push_back(read_reflection_probe(document_, hierarchy_, node));
        }
        if (role != NodeRole::none) return true;

        const tinygltf::Node& source = model_.nodes[node];
        const NodeTransform& transform = hierarchy_.world[node];
        if (source.mesh >= 0) mesh_nodes_.push_back({node, lightmap});
        for (std::optional<Light> light :
             {read_punctual_light(document_, json, transform, settings_.unit_scale.value_or(1)),
              ies_lights_.read(json, transform)}) {
            // A node that is scaled to nothing gives its light no direction.
            if (!light || (is_aimed(*light) && light->direction == Vec3{})) continue;
            light->occlusion_channel = wishes.occlusion_channel;
            scene_.lights.push_back(*light);
            scene_.lamp_options.push_back({source.name, wishes.only_group(), wishes.mode, is_kept_[node], node});
        }
        if (source.camera >= 0 && model_.cameras[source.camera].type == "perspective") {
            scene_.cameras.push_back(
                {to_transform(transform), static_cast<float>(model_.cameras[source.camera].perspective.yfov)});
        }
        return true;
    }

    /// Adds to those of its parent. The settings have their way over the `extras`.
    void read_shadow_wishes(const JsonField& json, int node) {
        auto& [casts_shadow, is_kept] = shadow_wishes_[node];
        const std::string& name = model_.nodes[node].name;
        if (const auto given = read_flag(json, "libprobe_shadow")) casts_shadow = given;
        if (is_named(name, settings_.no_shadow_nodes)) casts_shadow = false;
        is_kept = read_flag(json, "libprobe_keep").value_or(is_kept) || is_named(name, settings_.keep_nodes);
        // To ask for a shadow is to overrule the rules that would take it.
        is_kept_[node] = is_kept || casts_shadow == true;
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
    IesLights ies_lights_{document_};
    Hierarchy hierarchy_;
    LoadedScene loaded_;
    Scene& scene_ = loaded_.scene;
    std::vector<bool> visited_, is_animated_;
    std::vector<bool> is_shown_ = visited_, is_kept_ = visited_;
    std::vector<ShadowWishes> shadow_wishes_{model_.nodes.size()};
    std::vector<LightmapWishes> lightmap_wishes_{model_.nodes.size()};
    std::vector<std::vector<int>> listed_levels_;
    std::vector<MeshNode> mesh_nodes_;
    std::vector<std::optional<bool>> material_shadows_;
    std::vector<LightWishes> light_wishes_{model_.nodes.size()};
};

}  // namespace

ReadLevel read_level(const GltfSource& source, const Settings& settings) {
    return within(path_text(source.file), [&] { return SceneReader(source, settings).read(); });
}

}  // namespace libprobe::bake::gltf
