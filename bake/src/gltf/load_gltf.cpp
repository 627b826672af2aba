// Walks the default scene of a glTF file, and gathers its meshes, lights, cameras and placements.

#include <map>
#include <tuple>

#include "gltf/blender.hpp"
#include "gltf/extras.hpp"
#include "gltf/materials.hpp"
#include "io/fail.hpp"
#include "libprobe/bake/gltf.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace gltf {
namespace {

Transform to_transform(const NodeTransform& transform) {
    const auto column = [&](int i) { return to_vec3(transform.matrix().col(i).cast<float>()); };
    return {column(0), column(1), column(2), column(3)};
}

Light read_light(const JsonField& json, const NodeTransform& transform) {
    const auto color = json.numbers_or<3>("color", {1, 1, 1});
    Light light{.type = static_cast<LightType>(json.at("type").choice({"directional", "point", "spot"})),
                .color{color[0], color[1], color[2]},
                .intensity = json.number_or("intensity", 1),
                .position = to_transform(transform).translation,
                .direction = to_vec3(-transform.linear().col(2).normalized().cast<float>()),
                .range = std::min(json.number_or("range", 0), limits::coordinate)};
    if (const auto spot = json.find("spot")) {
        light.outer_cone = std::min(spot->number_or("outerConeAngle", light.outer_cone), pi / 2);
        light.inner_cone = std::min(spot->number_or("innerConeAngle", 0), light.outer_cone);
    }
    return light;
}

/// A primitive that has been added to the scene.
struct Part {
    std::optional<std::uint32_t> mesh;  ///< Unset if no triangle was left.
    std::uint64_t dropped_triangles = 0;
    Eigen::AlignedBox3d bounds;
};

/// The tracer inverts an instance's transform in floats, and needs the result within its reach.
bool can_instance(const Part& part, const NodeTransform& transform) {
    const Eigen::Matrix3d axes = transform.linear();
    const double volume = std::abs(axes.determinant());
    const Eigen::Vector3d farthest = part.bounds.min().cwiseAbs().cwiseMax(part.bounds.max().cwiseAbs());
    const Eigen::Vector3d reach = axes.cwiseAbs() * farthest + transform.translation().cwiseAbs();
    return volume > 1e-24 && volume > 1e-4 * axes.colwise().norm().prod() &&
           (axes.array().abs() <= limits::coordinate).all() && (reach.array() <= limits::coordinate).all();
}

class SceneReader {
public:
    SceneReader(const std::filesystem::path& file, const Settings& settings)
        : document_(file),
          settings_(settings),
          hierarchy_(build_hierarchy(model_)),
          materials_(document_, settings.materials, loaded_),
          visited_(model_.nodes.size()) {}

    LoadedScene read() && {
        for (const int node : roots()) visit(node);
        remove_unused_images(scene_);
        validate(scene_.lights, "the scene's lights");
        if (settings_.volumes.empty()) validate(scene_.volumes, settings_.spacing, "the scene's volumes");
        if (!settings_.reflection_probes) validate(scene_.reflection_probes, "the scene's reflection probes");

        for (const std::string& pattern : settings_.exclude_nodes) {
            const auto fits = [&](const tinygltf::Node& node) { return matches_pattern(node.name, pattern); };
            if (std::ranges::any_of(model_.nodes, fits)) continue;
            loaded_.warnings.push_back(fmt::format(
                "exclude_nodes: no node is named \"{}\". Case matters, and * stands for any text.", pattern));
        }
        if (auto warning = blender_units_warning(model_.asset.generator, scene_, settings_)) {
            loaded_.warnings.push_back(std::move(*warning));
        }
        return std::move(loaded_);
    }

private:
    /// Those of the default scene, or of the first, or of all trees in a file without scenes.
    [[nodiscard]] std::vector<int> roots() const {
        if (!model_.scenes.empty()) return model_.scenes[std::max(model_.defaultScene, 0)].nodes;
        std::vector<int> nodes;
        for (std::size_t node = 0; node < model_.nodes.size(); ++node) {
            if (hierarchy_.parents[node] < 0) nodes.push_back(static_cast<int>(node));
        }
        return nodes;
    }

    void visit(int node) {
        if (visited_[node]) return;  // Some exporters list children among a scene's roots.
        visited_[node] = true;
        const tinygltf::Node& source = model_.nodes[node];
        const std::string label =
            source.name.empty() ? fmt::format("nodes[{}]", node) : fmt::format("node \"{}\"", source.name);
        if (!within(label, [&] { return add_node(node); })) return;
        for (const int child : source.children) visit(child);
    }

    /// Returns false if the node is left out, and with it its children.
    bool add_node(int node) {
        const JsonField json = document_.json("nodes", node);
        const NodeRole role = role_of(json);
        if (role == NodeRole::exclude || is_hidden(json, model_.nodes[node].name)) return false;

        // A mesh on a placement is only there to show its box.
        if (role == NodeRole::volume) scene_.volumes.push_back(read_volume(document_, hierarchy_, node));
        if (role == NodeRole::reflection)
            scene_.reflection_probes.push_back(read_reflection_probe(document_, hierarchy_, node));
        if (role != NodeRole::none) return true;

        const tinygltf::Node& source = model_.nodes[node];
        const NodeTransform& transform = hierarchy_.world[node];
        if (source.mesh >= 0) add_mesh(node);
        if (const auto reference = find_extension(json, "KHR_lights_punctual")) {
            const JsonField list = document_.json().at("extensions").at("KHR_lights_punctual");
            const Light light =
                read_light(list.at("lights").item(reference->at("light").index_into(list, "lights")), transform);
            // A node that is scaled to nothing gives its light no direction.
            if (light.type == LightType::point || light.direction != Vec3{}) scene_.lights.push_back(light);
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
        return (visible && !visible->boolean()) ||
               std::ranges::any_of(settings_.exclude_nodes,
                                   [&](const auto& pattern) { return matches_pattern(name, pattern); });
    }

    void add_mesh(int node) {
        const tinygltf::Node& source = model_.nodes[node];
        const std::size_t primitives = model_.meshes[source.mesh].primitives.size();
        if (primitives == 0) return;
        const auto placements =
            placements_of(document_, hierarchy_, node, (limits::instances - instances_) / primitives);
        instances_ += placements.size() * primitives;

        for (std::size_t index = 0; index < primitives; ++index) {
            within(fmt::format("meshes[{}].primitives[{}]", source.mesh, index), [&] {
                // The joints alone place a skinned mesh, so it is already in world space.
                if (is_skinned(source, index))
                    return place(shared_part(source, index), NodeTransform::Identity(), source.name);
                const Part& part = shared_part(source, index);
                for (const NodeTransform& placement : placements) {
                    if (!part.mesh || can_instance(part, placement)) {
                        place(part, placement, source.name);
                    } else {
                        place(flattened(scene_.meshes[*part.mesh], part.dropped_triangles, placement),
                              NodeTransform::Identity(), source.name);
                    }
                }
            });
        }
    }

    [[nodiscard]] bool is_skinned(const tinygltf::Node& node, std::size_t index) const {
        return node.skin >= 0 && model_.meshes[node.mesh].primitives[index].attributes.contains("JOINTS_0");
    }

    /// Reads a primitive once for all nodes that give it the same shape.
    const Part& shared_part(const tinygltf::Node& node, std::size_t index) {
        const tinygltf::Mesh& source = model_.meshes[node.mesh];
        const std::vector<double>& weights = node.weights.empty() ? source.weights : node.weights;
        const auto [entry, is_new] = parts_.try_emplace({node.mesh, index, node.skin, weights});
        Part& part = entry->second;
        if (!is_new) return part;

        const Primitive primitive(document_, node.mesh, index, limits::stored_triangles - stored_triangles_);
        if (primitive.triangle_count() == 0) return part;
        stored_triangles_ += primitive.triangle_count();
        const MaterialReader::Entry& material = materials_.read(source.primitives[index].material);
        Mesh mesh = primitive.read(material.needs);
        apply_morph(mesh, primitive, weights);
        if (is_skinned(node, index)) apply_skin(mesh, primitive, joint_transforms(document_, hierarchy_, node.skin));
        const std::uint64_t dropped = clean_mesh(mesh);
        materials_.assign(mesh, material);
        return part = store(std::move(mesh), dropped);
    }

    /// A copy in world space. A plane scaled by 0 along its normal keeps its triangles, and a hidden object loses them.
    Part flattened(Mesh mesh, std::uint64_t dropped, const NodeTransform& transform) {
        stored_triangles_ += mesh.triangles.size();
        check_triangles(stored_triangles_, limits::stored_triangles, "each mesh counted once");
        apply_transform(mesh, transform);
        dropped += clean_mesh(mesh);
        return store(std::move(mesh), dropped);
    }

    Part store(Mesh mesh, std::uint64_t dropped) {
        Part part{.dropped_triangles = dropped};
        if (mesh.triangles.empty()) return part;
        for (const Vec3& position : mesh.positions) part.bounds.extend(to_eigen(position).cast<double>());
        part.mesh = static_cast<std::uint32_t>(scene_.meshes.size());
        scene_.meshes.push_back(std::move(mesh));
        return part;
    }

    void place(const Part& part, const NodeTransform& transform, const std::string& name) {
        loaded_.dropped_triangles += part.dropped_triangles;
        if (!part.mesh) return;
        triangles_ += scene_.meshes[*part.mesh].triangles.size();
        check_triangles(triangles_, limits::triangles, "instances counted");
        scene_.instances.push_back({*part.mesh, to_transform(transform), name});
    }

    static void check_triangles(std::uint64_t count, std::uint64_t limit, std::string_view counting) {
        if (count <= limit) return;
        fail("it takes the level over the limit of {} triangles, with {}. Leave nodes out with exclude_nodes.", limit,
             counting);
    }

    Document document_;
    const tinygltf::Model& model_ = document_.model();
    const Settings& settings_;
    Hierarchy hierarchy_;
    LoadedScene loaded_;
    Scene& scene_ = loaded_.scene;
    MaterialReader materials_;
    std::vector<bool> visited_;
    /// By mesh, primitive, skin and morph weights.
    std::map<std::tuple<int, std::size_t, int, std::vector<double>>, Part> parts_;
    std::uint64_t stored_triangles_ = 0, triangles_ = 0, instances_ = 0;
};

}  // namespace
}  // namespace gltf

LoadedScene load_gltf(const std::filesystem::path& file, const Settings& settings) {
    return within(file.string(), [&] { return gltf::SceneReader(file, settings).read(); });
}

}  // namespace libprobe::bake
