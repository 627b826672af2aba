#include "verify/lightmap_reader.hpp"

#include "atlas/vertex_data.hpp"
#include "lightmaps/page_encoding.hpp"

namespace libprobe::bake {
namespace {

Scene drawn_scene(const Scene& scene, const Lightmaps& lightmaps) {
    Scene drawn{.materials{Material{}}, .meshes = std::vector<Mesh>(lightmaps.meshes.size())};
    for (const LightmapInstance& draw : lightmaps.instances) {
        const Instance& original = scene.instances.at(draw.instance);
        drawn.instances.push_back({.mesh = draw.mesh, .transform = original.transform, .lod = original.lod});
        Mesh& mesh = drawn.meshes[draw.mesh];
        if (!mesh.triangles.empty()) continue;
        mesh.triangles = lightmaps.meshes[draw.mesh].triangles;
        mesh.positions = blend_attribute(scene.meshes[original.mesh], lightmaps.meshes[draw.mesh],
                                         scene.meshes[original.mesh].positions);
    }
    return drawn;
}

}  // namespace

LightmapReader::LightmapReader(const Scene& scene, const Lightmaps& lightmaps)
    : lightmaps_(lightmaps), drawn_(drawn_scene(scene, lightmaps)), geometry_(drawn_, {}, {.is_draft = true}) {
    for (const LightmapPage& page : lightmaps.pages) pages_.push_back(decode_page(page));
}

std::optional<LightmapReader::Reading> LightmapReader::at(std::uint32_t instance, const Vector3& point,
                                                          const Vector3& normal, float tolerance) const {
    const float gap = 4 * tolerance;
    const auto hit = geometry_.intersect({point + gap * normal, -normal, 2 * gap}, Surfaces::solid);
    if (!hit || hit->normal.dot(normal) < 0.9f) return std::nullopt;
    const LightmapInstance& draw = lightmaps_.instances[hit->id.instance];
    if (draw.instance != instance) return std::nullopt;

    const LightmapMesh& mesh = lightmaps_.meshes[draw.mesh];
    const LightmapPage& page = lightmaps_.pages[draw.page];
    const auto texel_of = [&](int corner) -> Vector2 {
        const Eigen::Array2f uv(mesh.vertices[mesh.triangles[hit->id.triangle][corner]].uv.data());
        return (uv * Eigen::Array2f(draw.scale.data()) + Eigen::Array2f(draw.offset.data())) *
               Eigen::Array2f(page.width, page.height);
    };
    const Vector2 first = texel_of(0), along_u = texel_of(1) - first, along_v = texel_of(2) - first;
    const Eigen::Array2f at = (first + hit->u * along_u + hit->v * along_v).array() - 0.5f, low = at.floor(),
                         share = at - low;
    Color lux = Color::Zero();
    for (int k = 0; k < 4; ++k) {
        const Eigen::Array2i step(k % 2, k / 2);
        const Eigen::Array2i texel =
            (low.cast<int>() + step).max(0).min(Eigen::Array2i(page.width - 1, page.height - 1));
        lux += (step == 1).select(share, 1 - share).prod() *
               to_eigen(pages_[draw.page][std::size_t{page.width} * texel.y() + texel.x()]);
    }
    const auto [a, b, c] = geometry_.corners(hit->id);
    return Reading{lux, std::sqrt((b - a).cross(c - a).norm() / std::max(1e-12f, std::abs(cross(along_u, along_v))))};
}

}  // namespace libprobe::bake
