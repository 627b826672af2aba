#pragma once

#include <libprobe/bake/scene.hpp>

/// Adds a box of one colour to a scene: a material, a mesh, and an instance of it.
inline void add_box(libprobe::bake::Scene& scene, const libprobe::Box& box, const libprobe::Rgb& color,
                    const std::string& name = "") {
    libprobe::bake::Mesh mesh{.material = static_cast<std::uint32_t>(scene.materials.size())};
    for (int corner = 0; corner < 8; ++corner) {
        mesh.positions.push_back({(corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                                  (corner & 4 ? box.max : box.min).z});
    }
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    scene.instances.push_back({.mesh = static_cast<std::uint32_t>(scene.meshes.size()), .name = name});
    scene.meshes.push_back(std::move(mesh));
    scene.materials.push_back({.base_color = color});
}
