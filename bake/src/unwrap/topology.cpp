#include "unwrap/topology.hpp"

#include <numeric>

namespace libprobe::bake {
namespace {

constexpr float smooth_cosine = 0.97f;
/// Of the faces on one edge, those that each tries to pair with.
constexpr std::size_t most_partners = 8;

struct HalfEdge {
    std::uint64_t ends;  ///< The lesser vertex, and then the greater.
    std::uint32_t face, corner;
};

bool shades_smoothly(const Mesh& mesh, const Topology& topology, const HalfEdge& a, const HalfEdge& b) {
    if (mesh.normals.empty()) {
        return topology.faces[a.face].area_normal.stableNormalized().dot(
                   topology.faces[b.face].area_normal.stableNormalized()) > smooth_cosine;
    }
    const auto normal = [&](const HalfEdge& edge, std::uint32_t end) {
        return to_eigen(mesh.normals[mesh.triangles[edge.face][(edge.corner + end) % 3]]).normalized();
    };
    return normal(a, 0).dot(normal(b, 1)) > smooth_cosine && normal(a, 1).dot(normal(b, 0)) > smooth_cosine;
}

}  // namespace

std::vector<std::uint32_t> weld_vertices(std::span<const Vec3> positions) {
    std::vector<std::uint32_t> order(positions.size()), welded(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t i) { return std::tuple(positions[i].x, positions[i].y, positions[i].z, i); });
    for (std::size_t i = 0; i < order.size(); ++i)
        welded[order[i]] = i > 0 && positions[order[i]] == positions[order[i - 1]] ? welded[order[i - 1]] : order[i];
    return welded;
}

Topology::Topology(const Mesh& mesh, const Eigen::Matrix3f& to_texels) {
    // From a vertex, since a mesh may lie far from its own origin.
    for (const Vec3& position : mesh.positions)
        positions.emplace_back(to_texels * to_eigen(position - mesh.positions[0]));
    const std::vector<std::uint32_t> welded = weld_vertices(mesh.positions);
    std::vector<HalfEdge> edges;
    edges.reserve(3 * mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        Face& face = faces.emplace_back(Face{{welded[a], welded[b], welded[c]}});
        face.area_normal = (edge(face, 0).cast<double>().cross(edge(face, 1).cast<double>()) / 2).cast<float>();
        for (std::uint32_t k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(face.vertices[k], face.vertices[(k + 1) % 3]);
            edges.push_back({std::uint64_t{low} << 32 | high, static_cast<std::uint32_t>(faces.size() - 1), k});
        }
    }
    std::ranges::sort(edges, {}, [](const HalfEdge& edge) { return std::tuple(edge.ends, edge.face, edge.corner); });

    for (std::size_t i = 0; i < edges.size(); ++i) {
        const HalfEdge& own = edges[i];
        Face& face = faces[own.face];
        const HalfEdge* partner = nullptr;
        float best = -infinity;
        for (std::size_t j = i + 1; j < std::min(edges.size(), i + most_partners) && edges[j].ends == own.ends; ++j) {
            const Face& other = faces[edges[j].face];
            if (other.neighbours[edges[j].corner] != none || &other == &face ||
                other.vertices[edges[j].corner] == face.vertices[own.corner])
                continue;
            if (const float facing = face.area_normal.dot(other.area_normal.stableNormalized()); facing > best)
                best = facing, partner = &edges[j];
        }
        if (partner == nullptr || face.neighbours[own.corner] != none) continue;
        Face& other = faces[partner->face];
        face.neighbours[own.corner] = partner->face;
        other.neighbours[partner->corner] = own.face;
        face.is_smooth[own.corner] = other.is_smooth[partner->corner] = shades_smoothly(mesh, *this, own, *partner);
    }
}

}  // namespace libprobe::bake
