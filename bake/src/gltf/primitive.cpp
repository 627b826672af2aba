#include "gltf/primitive.hpp"

#include <algorithm>
#include <cmath>

#include "gltf/compression.hpp"
#include "io/fail.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake::gltf {
namespace {

using Corners = std::array<std::uint32_t, 3>;

bool has_triangles(const tinygltf::Primitive& primitive) {
    if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        fail("a primitive has mode = {}, which glTF does not define", primitive.mode);
    return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

std::size_t triangles_from(int mode, std::size_t corners) {
    return mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

std::vector<Vec3> to_vectors(const std::vector<std::array<float, 3>>& values) {
    std::vector<Vec3> vectors(values.size());
    std::ranges::transform(values, vectors.begin(), [](const auto& v) { return Vec3{v[0], v[1], v[2]}; });
    return vectors;
}

bool is_usable_point(const Vec3& point) {
    return (to_eigen(point).array().abs() <= limits::coordinate).all();
}

/// In doubles, where that of a tiny triangle does not underflow.
Eigen::Vector3d area_normal(const Mesh& mesh, const Corners& corners) {
    const auto point = [&](int i) -> Eigen::Vector3d { return to_eigen(mesh.positions[corners[i]]).cast<double>(); };
    return (point(1) - point(0)).cross(point(2) - point(0));
}

/// A normal without a direction takes that of a triangle that uses it.
void mend_normals(Mesh& mesh) {
    const auto has_direction = [](const Vec3& normal) { return std::isnormal(dot(normal, normal)); };
    if (mesh.normals.empty()) return;
    for (const Corners& corners : mesh.triangles) {
        for (const std::uint32_t vertex : corners) {
            if (has_direction(mesh.normals[vertex])) continue;
            mesh.normals[vertex] = to_vec3(area_normal(mesh, corners).normalized().cast<float>());
        }
    }
    for (Vec3& normal : mesh.normals) normal = has_direction(normal) ? normal * (1 / length(normal)) : Vec3{0, 1, 0};
}

template <std::size_t N>
void mend_values(std::vector<std::array<float, N>>& attribute, float min, float max) {
    for (auto& values : attribute) {
        for (float& value : values) value = std::isfinite(value) ? std::clamp(value, min, max) : 0;
    }
}

}  // namespace

Primitive::Primitive(Document& document, std::size_t mesh, std::size_t index)
    : document_(document), source_(document.model().meshes[mesh].primitives[index]) {
    if (!has_triangles(source_)) return;

    std::optional<Accessor> indices;
    const JsonField json = document.json("meshes", mesh).at("primitives").item(index);
    if (const auto extension = find_extension(json, "KHR_draco_mesh_compression")) {
        DracoPrimitive decoded = decompress_draco(document, source_, *extension);
        decompressed_ = std::move(decoded.attributes);
        indices = std::move(decoded.indices);
    } else if (source_.indices >= 0) {
        indices.emplace(document, source_.indices);
    }
    if (const auto positions = find("POSITION")) stored_vertices_ = positions->count();
    assemble(indices);
    keep_used_vertices();
}

std::optional<Accessor> Primitive::find(const std::string& name) const {
    if (const auto decoded = decompressed_.find(name); decoded != decompressed_.end()) return decoded->second;
    const auto stored = source_.attributes.find(name);
    if (stored == source_.attributes.end()) return std::nullopt;
    return Accessor(document_, stored->second);
}

void Primitive::assemble(const std::optional<Accessor>& indices) {
    if (indices) indices->require_indices("indices");
    const auto vertex = [&](std::size_t corner) {
        if (!indices) return static_cast<std::uint32_t>(corner);
        const std::uint32_t index = indices->index(corner);
        if (index >= stored_vertices_) {
            fail("{} has the index {}, but there are only {} vertices", indices->name(), index, stored_vertices_);
        }
        return index;
    };
    const int mode = decompressed_.empty() ? source_.mode : TINYGLTF_MODE_TRIANGLES;  // Draco decodes strips to a list.
    const std::size_t count = triangles_from(mode, indices ? indices->count() : stored_vertices_);
    triangles_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        triangles_[i] = mode == TINYGLTF_MODE_TRIANGLES ? Corners{vertex(3 * i), vertex(3 * i + 1), vertex(3 * i + 2)}
                        : mode == TINYGLTF_MODE_TRIANGLE_FAN
                            ? Corners{vertex(i + 1), vertex(i + 2), vertex(0)}
                            : Corners{vertex(i), vertex(i + 1 + i % 2), vertex(i + 2 - i % 2)};
    }
}

void Primitive::keep_used_vertices() {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::uint32_t first = unused, last = 0;
    for (const Corners& corners : triangles_) {
        first = std::min(first, std::ranges::min(corners));
        last = std::max(last, std::ranges::max(corners));
    }
    std::vector<std::uint32_t> renumbered(triangles_.empty() ? 0 : last - first + 1, unused);
    for (Corners& corners : triangles_) {
        for (std::uint32_t& vertex : corners) {
            std::uint32_t& number = renumbered[vertex - first];
            if (number == unused) {
                number = static_cast<std::uint32_t>(vertices_.size());
                vertices_.push_back(vertex);
            }
            vertex = number;
        }
    }
}

Mesh Primitive::read(const VertexNeeds& needs) const {
    Mesh mesh{.positions = to_vectors(attribute<3>("POSITION")),
              .triangles = triangles_,
              .normals = to_vectors(attribute<3>("NORMAL")),
              .colors = attribute<4>("COLOR_0")};
    if (needs.tangents && !mesh.normals.empty()) mesh.tangents = attribute<4>("TANGENT");
    for (std::size_t slot = 0; slot < needs.uv_sets.size(); ++slot) {
        mesh.uvs[slot] = attribute<2>(fmt::format("TEXCOORD_{}", needs.uv_sets[slot]));
    }
    return mesh;
}

std::vector<std::array<float, 3>> Primitive::morph_target(std::size_t target, const std::string& name) const {
    const auto stored = source_.targets[target].find(name);
    if (stored == source_.targets[target].end()) return {};
    return gather<3>(Accessor(document_, stored->second), "a morph target");
}

std::size_t stated_triangle_count(Document& document, const tinygltf::Primitive& primitive) {
    if (!has_triangles(primitive)) return 0;
    const int index = primitive.indices >= 0 ? primitive.indices : primitive.attributes.at("POSITION");
    const tinygltf::Accessor& corners = document.model().accessors[index];
    // A count that its view cannot hold means a damaged file, not a large level, and Accessor says so.
    return triangles_from(primitive.mode, corners.bufferView >= 0 ? Accessor(document, index).count() : corners.count);
}

std::uint64_t clean_mesh(Mesh& mesh) {
    const std::uint64_t dropped = std::erase_if(mesh.triangles, [&](const Corners& corners) {
        return !std::ranges::all_of(corners, [&](std::uint32_t i) { return is_usable_point(mesh.positions[i]); }) ||
               area_normal(mesh, corners).isZero(0);
    });
    if (mesh.triangles.empty()) return dropped;

    // What only dropped triangles used must not reach the bounds.
    const Vec3 inside = mesh.positions[mesh.triangles[0][0]];
    std::vector<bool> used(mesh.positions.size());
    for (const Corners& corners : mesh.triangles) used[corners[0]] = used[corners[1]] = used[corners[2]] = true;
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (!used[i]) mesh.positions[i] = inside;
    }
    mend_normals(mesh);
    mend_values(mesh.tangents, -1, 1);
    mend_values(mesh.colors, 0, 1);
    for (auto& uvs : mesh.uvs) mend_values(uvs, -limits::coordinate, limits::coordinate);
    return dropped;
}

}  // namespace libprobe::bake::gltf
