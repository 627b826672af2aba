#include "atlas/foliage.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "scene/texture.hpp"
#include "unwrap/topology.hpp"

namespace libprobe::bake {

bool is_foliage(const Scene& scene, const Mesh& mesh) {
    constexpr std::size_t fewest_triangles = 8;
    constexpr std::uint32_t looks = 256;
    constexpr float least_holes = 0.15f, least_open_edges = 0.3f, most_upright = 0.7f;
    if (scene.materials[mesh.material].alpha_mode == AlphaMode::opaque || mesh.triangles.size() < fewest_triangles)
        return false;
    float holes = 0;
    for (std::uint32_t i = 0; i < looks; ++i) {
        const Vector2 at = sample_triangle(Sampler(0, i).next_2d());
        const auto triangle = static_cast<std::uint32_t>(mix_seed(0, i) % mesh.triangles.size());
        holes += coverage(scene, {mesh, triangle, at.x(), at.y()}) < 0.1f ? 1 : 0;
    }
    if (holes < least_holes * looks) return false;

    // Fences, grates and decals are loose cards too, but they stand along the axes or lie flat.
    float open_edges = 0, upright = 0;
    for (const Topology topology(mesh, Eigen::Matrix3f::Identity()); const Topology::Face& face : topology.faces) {
        open_edges += static_cast<float>(std::ranges::count(face.neighbours, Topology::none)) / 3;
        upright += face.area_normal.stableNormalized().cwiseAbs().maxCoeff() > 0.99f ? 1 : 0;
    }
    const auto faces = static_cast<float>(mesh.triangles.size());
    return open_edges > least_open_edges * faces && upright < most_upright * faces;
}

}  // namespace libprobe::bake
