#include "geometry/solid_triangles.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "scene/texture.hpp"

namespace libprobe::bake {
namespace {

/// A wall with a cut-out window is less open than this share of its area. A fence or a card of leaves is more.
constexpr float most_open_share = 0.2f;
/// A blended texel counts as closed from here, since compressed textures seldom hold an exact 1.
constexpr float closed_coverage = 0.95f;

bool is_mostly_closed(const Scene& scene, const Mesh& mesh, std::uint32_t triangle) {
    const std::uint32_t points = mesh.triangles.size() < 1024 ? 128 : 16;
    auto spare = static_cast<int>(most_open_share * static_cast<float>(points));
    for (std::uint32_t i = 0; i < points && spare >= 0; ++i) {
        const Vector2 weights = sample_triangle(Sampler(0, i).next_2d());
        const MeshPoint point{mesh, triangle, weights.x(), weights.y()};
        const bool is_glass = scene.materials[mesh.material].transmission > 0 && transmission(scene, point) > 0;
        if (is_glass || coverage(scene, point) < closed_coverage) --spare;
    }
    return spare >= 0;
}

}  // namespace

std::vector<bool> find_solid_triangles(const Scene& scene, const Mesh& mesh) {
    std::vector<bool> is_solid(mesh.triangles.size());
    for (std::uint32_t i = 0; i < is_solid.size(); ++i) is_solid[i] = is_mostly_closed(scene, mesh, i);
    return is_solid;
}

}  // namespace libprobe::bake
