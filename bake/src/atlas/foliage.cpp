#include "atlas/foliage.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "scene/texture.hpp"
#include "unwrap/topology.hpp"

namespace libprobe::bake {
namespace {

constexpr float parallel_cosine = 0.99f;

/// Whether a face is a panel of a fence that bends: the edge that it shares with the next runs along `up`.
bool is_hinged(const Topology& topology, const Topology::Face& face, const Vector3& up) {
    for (int k = 0; k < 3; ++k) {
        if (face.neighbours[k] != Topology::none &&
            std::abs(topology.edge(face, k).stableNormalized().dot(up)) > parallel_cosine)
            return true;
    }
    return false;
}

/// Fences and grates are loose cards too, but their faces keep to three directions, whichever way the whole is turned,
/// or are hinged along one. Returns the share of the faces that do.
float built_share(const Topology& topology) {
    constexpr std::size_t most_faces = 256;
    std::vector<Vector3> normals;
    std::array<float, 3> hinged{};  // A mesh may have any axis up.
    const std::size_t count = std::min(most_faces, topology.faces.size());
    for (std::size_t i = 0; i < count; ++i) {
        const Topology::Face& face = topology.faces[i * topology.faces.size() / count];
        normals.push_back(face.area_normal.stableNormalized());
        for (int axis = 0; axis < 3; ++axis) hinged[axis] += is_hinged(topology, face, Vector3::Unit(axis)) ? 1 : 0;
    }
    const auto parallel_to = [](const Vector3& a) {
        return [a](const Vector3& b) { return std::abs(a.dot(b)) > parallel_cosine; };
    };
    for (int direction = 0; direction < 3 && !normals.empty(); ++direction) {
        const auto fellows = [&](const Vector3& normal) { return std::ranges::count_if(normals, parallel_to(normal)); };
        std::erase_if(normals, parallel_to(std::ranges::max(normals, {}, fellows)));
    }
    return std::max(static_cast<float>(count - normals.size()), std::ranges::max(hinged)) / static_cast<float>(count);
}

}  // namespace

bool is_foliage(const Scene& scene, const Mesh& mesh) {
    constexpr std::size_t fewest_triangles = 8;
    constexpr std::uint32_t looks = 256;
    constexpr float least_holes = 0.15f, least_open_edges = 0.3f, most_built = 0.7f;
    if (scene.materials[mesh.material].alpha_mode == AlphaMode::opaque || mesh.triangles.size() < fewest_triangles)
        return false;
    float holes = 0;
    for (std::uint32_t i = 0; i < looks; ++i) {
        const Vector2 at = sample_triangle(Sampler(0, i).next_2d());
        const auto triangle = static_cast<std::uint32_t>(mix_seed(0, i) % mesh.triangles.size());
        holes += coverage(scene, {mesh, triangle, at.x(), at.y()}) < 0.1f ? 1 : 0;
    }
    if (holes < least_holes * looks) return false;

    const Topology topology(mesh, Eigen::Matrix3f::Identity());
    float open_edges = 0;
    for (const Topology::Face& face : topology.faces)
        open_edges += static_cast<float>(std::ranges::count(face.neighbours, Topology::none)) / 3;
    return open_edges > least_open_edges * static_cast<float>(mesh.triangles.size()) &&
           built_share(topology) < most_built;
}

}  // namespace libprobe::bake
