#include "gltf/pose.hpp"

#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

/// Each points to its numbers, or is null. The rotation is x, y, z, w.
template <class T>
NodeTransform compose(const T* translation, const T* rotation, const T* scale) {
    NodeTransform result = NodeTransform::Identity();
    if (rotation) {
        result.linear() = Eigen::Quaterniond(rotation[3], rotation[0], rotation[1], rotation[2]).normalized().matrix();
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (scale) result.linear().col(axis) *= scale[axis];
        if (translation) result.translation()[axis] = translation[axis];
    }
    return result;
}

template <class T>
NodeTransform from_columns(const T* matrix) {
    NodeTransform result;
    for (int i = 0; i < 12; ++i) result(i % 3, i / 3) = matrix[i / 3 * 4 + i % 3];
    return result;
}

NodeTransform local_transform(const tinygltf::Node& node) {
    const auto numbers = [](const std::vector<double>& list) { return list.empty() ? nullptr : list.data(); };
    if (!node.matrix.empty()) return from_columns(node.matrix.data());
    return compose(numbers(node.translation), numbers(node.rotation), numbers(node.scale));
}

void transform_vertex(Mesh& mesh, std::size_t vertex, const NodeTransform& transform) {
    const auto widen = [](const Vec3& v) { return Eigen::Vector3d(v.x, v.y, v.z); };
    const auto narrow = [](const Eigen::Vector3d& v) { return to_vec3(v.cast<float>()); };
    mesh.positions[vertex] = narrow(transform * widen(mesh.positions[vertex]));
    if (mesh.normals.empty()) return;

    // The cofactor matrix is the inverse transpose times the determinant, and exists for a flattening transform too.
    const Eigen::Matrix3d m = transform.linear();
    Eigen::Matrix3d cofactors;
    cofactors << m.col(1).cross(m.col(2)), m.col(2).cross(m.col(0)), m.col(0).cross(m.col(1));
    const float handedness = m.determinant() < 0 ? -1 : 1;
    mesh.normals[vertex] = narrow((cofactors * widen(mesh.normals[vertex])).normalized()) * handedness;
    if (mesh.tangents.empty()) return;

    auto& stored = mesh.tangents[vertex];
    const Vec3 tangent = narrow((m * widen({stored[0], stored[1], stored[2]})).normalized());
    stored = {tangent.x, tangent.y, tangent.z, stored[3] * handedness};
}

void reverse_winding(Mesh& mesh) {
    for (auto& corners : mesh.triangles) std::swap(corners[1], corners[2]);
}

}  // namespace

Hierarchy build_hierarchy(const tinygltf::Model& model) {
    const int count = static_cast<int>(model.nodes.size());
    Hierarchy hierarchy{std::vector(count, -1), std::vector(count, NodeTransform::Identity())};
    for (int node = 0; node < count; ++node) {
        for (const int child : model.nodes[node].children) {
            if (const int other = std::exchange(hierarchy.parents[child], node); other >= 0) {
                fail("nodes[{}] is a child of both nodes[{}] and nodes[{}], but nodes must form trees", child, other,
                     node);
            }
        }
    }

    std::vector<int> order, depths(count);
    for (int node = 0; node < count; ++node) {
        if (hierarchy.parents[node] < 0) order.push_back(node);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
        const int node = order[i], parent = hierarchy.parents[node];
        depths[node] = parent < 0 ? 1 : depths[parent] + 1;
        if (depths[node] > limits::node_depth) {
            fail("nodes[{}] is nested deeper than the limit of {}. Flatten the hierarchy.", node, limits::node_depth);
        }
        const NodeTransform local = local_transform(model.nodes[node]);
        hierarchy.world[node] = parent < 0 ? local : hierarchy.world[parent] * local;
        order.insert(order.end(), model.nodes[node].children.begin(), model.nodes[node].children.end());
    }
    if (const auto unreached = std::ranges::find(depths, 0); unreached != depths.end()) {
        fail("nodes[{}] is in or under a cycle of children, but nodes must form trees", unreached - depths.begin());
    }
    return hierarchy;
}

Transform to_transform(const NodeTransform& transform) {
    const auto column = [&](int i) { return to_vec3(transform.matrix().col(i).cast<float>()); };
    return {column(0), column(1), column(2), column(3)};
}

Placements::Placements(Document& document, int node) {
    const auto instancing = find_extension(document.json("nodes", node), "EXT_mesh_gpu_instancing");
    if (!instancing) return;
    const JsonField attributes = instancing->at("attributes");
    const auto read = [&](std::string_view name, int components) -> std::optional<Accessor> {
        const auto index = attributes.find(name);
        if (!index) return std::nullopt;
        Accessor accessor(document, index->index_into(document.json(), "accessors"));
        if (!translations_ && !rotations_) size_ = accessor.count();
        accessor.require(name, components, components, size_);
        return accessor;
    };
    translations_ = read("TRANSLATION", 3);
    rotations_ = read("ROTATION", 4);
    scales_ = read("SCALE", 3);
}

NodeTransform Placements::operator[](std::size_t index) const {
    return compose(translations_ ? translations_->floats<3>(index).data() : nullptr,
                   rotations_ ? rotations_->floats<4>(index).data() : nullptr,
                   scales_ ? scales_->floats<3>(index).data() : nullptr);
}

std::vector<NodeTransform> joint_transforms(Document& document, const Hierarchy& hierarchy, int skin) {
    const tinygltf::Skin& source = document.model().skins[skin];
    std::vector<NodeTransform> joints(source.joints.size());
    std::ranges::transform(source.joints, joints.begin(), [&](int node) { return hierarchy.world[node]; });
    if (source.inverseBindMatrices < 0) return joints;

    const Accessor inverse_binds(document, source.inverseBindMatrices);
    inverse_binds.require("inverseBindMatrices", 16, 16, joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i)
        joints[i] = joints[i] * from_columns(inverse_binds.floats<16>(i).data());
    return joints;
}

void apply_morph(Mesh& mesh, const Primitive& primitive, std::span<const double> weights) {
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morph_target_count()); ++target) {
        const auto weight = static_cast<float>(weights[target]);
        const auto displace = [&](auto& values, const std::string& name) {
            if (weight == 0 || values.empty()) return;
            const auto offsets = primitive.morph_target(target, name);
            for (std::size_t i = 0; i < offsets.size(); ++i) {
                for (int axis = 0; axis < 3; ++axis) values[i][axis] += weight * offsets[i][axis];
            }
        };
        displace(mesh.positions, "POSITION");
        displace(mesh.normals, "NORMAL");
        displace(mesh.tangents, "TANGENT");
    }
}

void apply_skin(Mesh& mesh, const Primitive& primitive, std::span<const NodeTransform> joints) {
    using Blend = Eigen::Matrix<double, 3, 4>;
    std::vector<Blend> blends(mesh.positions.size(), Blend::Zero());
    std::vector<double> totals(blends.size());
    for (int set = 0;; ++set) {
        const auto indices = primitive.attribute<4>(fmt::format("JOINTS_{}", set));
        const auto weights = primitive.attribute<4>(fmt::format("WEIGHTS_{}", set));
        if (indices.empty() || weights.empty()) break;
        for (std::size_t i = 0; i < 4 * blends.size(); ++i) {
            const float joint = indices[i / 4][i % 4], weight = weights[i / 4][i % 4];
            if (weight == 0) continue;
            if (!(joint >= 0 && joint < static_cast<double>(joints.size()))) {
                fail("JOINTS_{} has the joint {}, but the skin has only {}", set, joint, joints.size());
            }
            blends[i / 4] += joints[static_cast<std::size_t>(joint)].matrix() * weight;
            totals[i / 4] += weight;
        }
    }
    // Quantized weights do not quite sum to 1, which would pull a vertex toward the origin.
    for (std::size_t i = 0; i < blends.size(); ++i) {
        if (totals[i] != 0) transform_vertex(mesh, i, NodeTransform(Blend(blends[i] / totals[i])));
    }
    if (!blends.empty() && blends[0].leftCols<3>().determinant() < 0) reverse_winding(mesh);
}

void apply_transform(Mesh& mesh, const NodeTransform& transform) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) transform_vertex(mesh, i, transform);
    if (transform.linear().determinant() < 0) reverse_winding(mesh);
}

}  // namespace libprobe::bake::gltf
