#include "support/scenes.hpp"

#include <algorithm>

namespace libprobe::test {
namespace {

constexpr std::array<std::array<float, 2>, 4> quad_uvs{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

}  // namespace

Quad face(const Box& box, int axis, int side, Facing facing) {
    const int across = (axis + 1) % 3, up = (axis + 2) % 3;
    Quad quad;
    for (int i = 0; i < 4; ++i) {
        quad[i][axis] = (side == 1 ? box.max : box.min)[axis];
        quad[i][across] = (quad_uvs[i][0] > 0 ? box.max : box.min)[across];
        quad[i][up] = (quad_uvs[i][1] > 0 ? box.max : box.min)[up];
    }
    if ((side == 1) != (facing == Facing::outward)) std::ranges::reverse(quad);
    return quad;
}

std::vector<Quad> faces(const Box& box, Facing facing) {
    std::vector<Quad> quads(6);
    for (int i = 0; i < 6; ++i) quads[i] = face(box, i / 2, i % 2, facing);
    return quads;
}

void add_quads(bake::Scene& scene, const std::vector<Quad>& quads, const bake::Material& material,
               const bake::Transform& transform) {
    bake::Mesh mesh{.material = static_cast<std::uint32_t>(scene.materials.size())};
    for (const Quad& quad : quads) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.insert(mesh.positions.end(), quad.begin(), quad.end());
        mesh.uvs[0].insert(mesh.uvs[0].end(), quad_uvs.begin(), quad_uvs.end());
        mesh.triangles.push_back({first, first + 1, first + 2});
        mesh.triangles.push_back({first, first + 2, first + 3});
    }
    scene.materials.push_back(material);
    scene.instances.push_back({static_cast<std::uint32_t>(scene.meshes.size()), transform});
    scene.meshes.push_back(std::move(mesh));
}

void add_box(bake::Scene& scene, const Box& box, const bake::Material& material, Facing facing,
             const bake::Transform& transform) {
    add_quads(scene, faces(box, facing), material, transform);
}

}  // namespace libprobe::test
