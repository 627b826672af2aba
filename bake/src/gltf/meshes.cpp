#include "gltf/meshes.hpp"

#include <map>
#include <tuple>

#include "gltf/materials.hpp"
#include "io/fail.hpp"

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
void check_level_size(Document& document, std::span<const int> nodes) {
    std::map<Shape, double> shapes;
    double stored = 0, triangles = 0, instances = 0;
    for (const int node : nodes) {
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
}

/// A primitive that has been added to the scene.
struct Part {
    std::optional<std::uint32_t> mesh;  ///< Unset if no triangle was left.
    std::uint64_t dropped_triangles = 0;
    Eigen::Vector3d extent{0, 0, 0};  ///< The largest absolute coordinates.
    bool skinned = false;             ///< Its joints alone place it, so it is already in world space.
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
    MeshReader(Document& document, const Hierarchy& hierarchy, MaterialModel model, LoadedScene& loaded)
        : document_(document), hierarchy_(hierarchy), loaded_(loaded), materials_(document, model, loaded) {}

    void add_node(int node) {
        const std::string& name = document_.model().nodes[node].name;
        const Placements placements(document_, node);
        for (const Part& part : parts_of(shape_of(document_.model(), node))) {
            if (part.skinned) {
                place(part, NodeTransform::Identity(), name);
                continue;
            }
            for (std::size_t i = 0; i < placements.size(); ++i) {
                const NodeTransform transform = hierarchy_.world[node] * placements[i];
                if (!part.mesh || can_instance(part, transform)) {
                    place(part, transform, name);
                } else {
                    place(flatten(*part.mesh, part.dropped_triangles, transform), NodeTransform::Identity(), name);
                }
            }
        }
    }

private:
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

        const MaterialReader::Entry& material = materials_.read(source.material);
        Mesh mesh = primitive.read(material.needs);
        apply_morph(mesh, primitive, weights);
        const bool skinned = skin >= 0 && source.attributes.contains("JOINTS_0");
        if (skinned) apply_skin(mesh, primitive, joint_transforms(document_, hierarchy_, skin));
        const std::uint64_t dropped = clean_mesh(mesh);
        materials_.assign(mesh, material);
        Part part = store(std::move(mesh), dropped);
        part.skinned = skinned;
        return part;
    }

    /// A copy in world space. A plane scaled by 0 along its normal keeps its triangles, and a hidden object loses them.
    Part flatten(std::uint32_t original, std::uint64_t dropped, const NodeTransform& transform) {
        const Mesh& source = loaded_.scene.meshes[original];
        if (transform.linear().isZero(0)) return {.dropped_triangles = dropped + source.triangles.size()};
        Mesh mesh = source;
        apply_transform(mesh, transform);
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

    void place(const Part& part, const NodeTransform& transform, const std::string& name) {
        loaded_.dropped_triangles += part.dropped_triangles;
        if (part.mesh) loaded_.scene.instances.push_back({*part.mesh, to_transform(transform), name});
    }

    Document& document_;
    const Hierarchy& hierarchy_;
    LoadedScene& loaded_;
    MaterialReader materials_;
    std::map<Shape, std::vector<Part>> parts_;
    std::uint64_t stored_triangles_ = 0;
};

}  // namespace

void read_meshes(Document& document, const Hierarchy& hierarchy, std::span<const int> nodes, MaterialModel model,
                 LoadedScene& loaded) {
    check_level_size(document, nodes);
    MeshReader reader(document, hierarchy, model, loaded);
    for (const int node : nodes) within(document.node_label(node), [&] { reader.add_node(node); });
    remove_unused_images(loaded.scene);
}

}  // namespace libprobe::bake::gltf
