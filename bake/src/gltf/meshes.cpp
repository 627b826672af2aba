#include "gltf/meshes.hpp"

#include <map>
#include <tuple>

#include "gltf/materials.hpp"
#include "gltf/signature.hpp"
#include "io/fail.hpp"
#include "io/memory.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake::gltf {
namespace {

/// What a node makes of its mesh: the mesh, the skin and the morph weights. Nodes with one shape share its triangles.
using Shape = std::tuple<int, int, std::vector<double>>;

Shape shape_of(const tinygltf::Model& model, int node) {
    const tinygltf::Node& source = model.nodes[node];
    return {source.mesh, source.skin, source.weights.empty() ? model.meshes[source.mesh].weights : source.weights};
}

void check_level_limit(double count, std::uint64_t limit, std::string_view things) {
    if (count <= static_cast<double>(limit)) return;
    fail(
        "the level has {:.0f} {}, over the limit of {}. Bake a simpler level of detail, or leave nodes out with "
        "exclude_nodes.",
        count, things, limit);
}

void check_stored_triangles(double count) {
    check_level_limit(count, limits::stored_triangles, "triangles with each mesh counted once");
}

/// From the counts that the file states, summed as doubles so that no file can overflow them.
void check_level_size(Document& document, std::span<const MeshNode> nodes) {
    std::map<Shape, double> shapes;
    double stored = 0, triangles = 0, instances = 0;
    for (const MeshNode& placed : nodes) {
        const int node = placed.node;
        const auto& primitives = document.model().meshes[document.model().nodes[node].mesh].primitives;
        const auto [shape, is_new] = shapes.try_emplace(shape_of(document.model(), node));
        within(document.node_label(node), [&, &count = shape->second, first_use = is_new] {
            if (first_use) {
                for (const auto& primitive : primitives) count += stated_triangle_count(document, primitive);
                stored += count;
            }
            const auto copies = static_cast<double>(Placements(document, node).size());
            triangles += copies * count;
            instances += copies * primitives.size();
        });
    }
    check_stored_triangles(stored);
    check_level_limit(triangles, limits::triangles, "triangles with instances counted");
    check_level_limit(instances, limits::instances, "instances");
    require_memory(stored * sizeof(Mesh::triangles[0]) + instances * sizeof(Instance), "reading the meshes",
                   "Bake a simpler level of detail, or leave nodes out with exclude_nodes.");
}

bool reaches_too_far(const Mesh& mesh) {
    return std::ranges::any_of(mesh.positions, [](const Vec3& point) {
        const float farthest = to_eigen(point).cwiseAbs().maxCoeff();
        return farthest > limits::coordinate && farthest < infinity;
    });
}

[[noreturn]] void fail_too_far() {
    fail("its mesh reaches farther than the limit of {:g} m from the origin. Check the scale of its nodes.",
         limits::coordinate);
}

/// A primitive that has been added to the scene.
struct Part {
    std::optional<std::uint32_t> mesh;  ///< Unset if no triangle was left.
    std::uint64_t dropped_triangles = 0;
    Eigen::Vector3d extent{0, 0, 0};  ///< The largest absolute coordinates.
    bool skinned = false;             ///< Its joints alone place it, so it is already in world space.
    bool morphs = false;
    std::uint32_t signature = 0;
};

/// The tracer inverts an instance's transform in floats, and needs the result within its reach.
bool can_instance(const Part& part, const NodeTransform& transform) {
    const Eigen::Matrix3d axes = transform.linear();
    const double volume = std::abs(axes.determinant());
    const Eigen::Vector3d reach = axes.cwiseAbs() * part.extent + transform.translation().cwiseAbs();
    return volume > 1e-24 && volume > 1e-4 * axes.colwise().norm().prod() &&
           (axes.array().abs() <= limits::coordinate).all() && (reach.array() <= limits::coordinate).all();
}

class MeshReader {
public:
    MeshReader(Document& document, const Hierarchy& hierarchy, const Settings& settings, LoadedScene& loaded)
        : document_(document),
          hierarchy_(hierarchy),
          loaded_(loaded),
          materials_(document, settings.materials, loaded),
          has_lightmaps_(settings.lightmaps.has_value()) {}

    void add_node(int node, const LightmapWishes& wishes) {
        const Placements placements(document_, node);
        const std::vector<Part>& parts = parts_of(shape_of(document_.model(), node));
        std::uint32_t triangles = 0;
        for (const Part& part : parts) triangles += part.signature;
        loaded_.scene.node_signatures[node] = node_signature(document_, hierarchy_, node, triangles);
        for (std::uint32_t primitive = 0; primitive < parts.size(); ++primitive) {
            const Part& part = parts[primitive];
            InstanceOrigin origin{static_cast<std::uint32_t>(node), primitive};
            const LightmapUse use = lightmap_use(part, origin, wishes);
            const auto place = [&](const Part& placed, const NodeTransform& transform) {
                loaded_.dropped_triangles += placed.dropped_triangles;
                if (!placed.mesh) return;
                loaded_.scene.instances.push_back({*placed.mesh, to_transform(transform),
                                                   document_.model().nodes[node].name, origin, use, wishes.texel_size});
            };
            if (part.skinned) place(part, NodeTransform::Identity());
            for (; !part.skinned && origin.copy < placements.size(); ++origin.copy) {
                const NodeTransform transform = hierarchy_.world[node] * placements[origin.copy];
                if (!part.mesh || can_instance(part, transform)) {
                    place(part, transform);
                } else {
                    // An engine mirrors a lightmap's triangles itself, so they must keep their winding.
                    NodeTransform mirror = NodeTransform::Identity();
                    if (has_lightmaps_ && transform.linear().determinant() < 0) mirror(0, 0) = -1;
                    place(flatten(*part.mesh, part.dropped_triangles, mirror * transform), mirror);
                }
            }
        }
    }

private:
    LightmapUse lightmap_use(const Part& part, const InstanceOrigin& origin, const LightmapWishes& wishes) {
        if (wishes.is_wanted == false) return LightmapUse::never;
        if (part.skinned || ((part.morphs || wishes.is_animated) && !wishes.is_wanted)) return LightmapUse::moving;
        if (!wishes.uv_set || !part.mesh || !has_lightmaps_)
            return wishes.is_wanted ? LightmapUse::always : LightmapUse::automatic;

        const auto [set, is_new] = authored_sets_.try_emplace(*part.mesh, *wishes.uv_set);
        if (set->second != *wishes.uv_set)
            fail("libprobe_lightmap_uv = {}, but another node of this mesh says {}. Make them agree.", *wishes.uv_set,
                 set->second);
        if (!is_new) return LightmapUse::authored;
        const std::string name = fmt::format("TEXCOORD_{}", set->second);
        auto& uvs = loaded_.scene.meshes[*part.mesh].lightmap_uvs;
        uvs = Primitive(document_, document_.model().nodes[origin.node].mesh, origin.primitive).attribute<2>(name);
        if (uvs.empty())
            fail("libprobe_lightmap_uv = {}, but its mesh has no {}. Export that UV set, or remove the key.",
                 set->second, name);
        return LightmapUse::authored;
    }

    const std::vector<Part>& parts_of(const Shape& shape) {
        std::vector<Part>& parts = parts_[shape];
        const int mesh = std::get<0>(shape);
        while (parts.size() < document_.model().meshes[mesh].primitives.size()) {
            parts.push_back(within(fmt::format("meshes[{}].primitives[{}]", mesh, parts.size()),
                                   [&] { return read_part(shape, parts.size()); }));
        }
        return parts;
    }

    Part read_part(const Shape& shape, std::size_t index) {
        const auto& [mesh_index, skin, weights] = shape;
        const tinygltf::Primitive& source = document_.model().meshes[mesh_index].primitives[index];
        const Primitive primitive(document_, mesh_index, index);
        if (primitive.empty()) return {};
        poll_stop();

        const MaterialReader::Entry& material = materials_.read(source.material);
        Mesh mesh = primitive.read(material.needs);
        const std::uint32_t signature = triangles_signature(mesh);
        if (has_lightmaps_) mesh.vertex_numbers = primitive.vertex_numbers();
        apply_morph(mesh, primitive, weights);
        const bool skinned = skin >= 0 && source.attributes.contains("JOINTS_0");
        if (skinned) apply_skin(mesh, primitive, joint_transforms(document_, hierarchy_, skin));
        // A stray vertex only costs its triangles.
        const bool has_far_points = reaches_too_far(mesh);
        const std::uint64_t dropped = clean_mesh(mesh);
        if (has_far_points && mesh.triangles.empty()) fail_too_far();
        materials_.assign(mesh, material);
        Part part = store(std::move(mesh), dropped);
        part.skinned = skinned;
        part.signature = signature;
        part.morphs = primitive.morph_target_count() > 0;
        return part;
    }

    /// A copy in world space. A plane scaled by 0 along its normal keeps its triangles, and a hidden object loses them.
    Part flatten(std::uint32_t original, std::uint64_t dropped, const NodeTransform& transform) {
        const Mesh& source = loaded_.scene.meshes[original];
        if (transform.linear().isZero(0)) return {.dropped_triangles = dropped + source.triangles.size()};
        Mesh mesh = source;
        apply_transform(mesh, transform);
        if (reaches_too_far(mesh)) fail_too_far();
        dropped += clean_mesh(mesh);
        return store(std::move(mesh), dropped);
    }

    Part store(Mesh mesh, std::uint64_t dropped) {
        // Flattened copies, and Draco data that is longer than stated, were not counted beforehand.
        stored_triangles_ += mesh.triangles.size() + dropped;
        check_stored_triangles(static_cast<double>(stored_triangles_));
        Part part{.dropped_triangles = dropped};
        if (mesh.triangles.empty()) return part;
        for (const Vec3& point : mesh.positions)
            part.extent = part.extent.cwiseMax(to_eigen(point).cast<double>().cwiseAbs());
        part.mesh = static_cast<std::uint32_t>(loaded_.scene.meshes.size());
        loaded_.scene.meshes.push_back(std::move(mesh));
        return part;
    }

    Document& document_;
    const Hierarchy& hierarchy_;
    LoadedScene& loaded_;
    MaterialReader materials_;
    bool has_lightmaps_;
    std::map<Shape, std::vector<Part>> parts_;
    std::map<std::uint32_t, std::uint64_t> authored_sets_;  ///< By the scene's mesh.
    std::uint64_t stored_triangles_ = 0;
};

}  // namespace

void read_meshes(Document& document, const Hierarchy& hierarchy, std::span<const MeshNode> nodes,
                 const Settings& settings, LoadedScene& loaded) {
    check_level_size(document, nodes);
    for (const tinygltf::Node& node : document.model().nodes)
        loaded.scene.node_signatures.push_back(node.mesh < 0 ? meshless_node : left_out_node);
    MeshReader reader(document, hierarchy, settings, loaded);
    for (const MeshNode& placed : nodes)
        within(document.node_label(placed.node), [&] { reader.add_node(placed.node, placed.lightmap); });
    remove_unused_images(loaded.scene);
}

}  // namespace libprobe::bake::gltf
