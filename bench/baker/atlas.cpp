#include "atlas/atlas.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "benchmarks.hpp"
#include "math/sampler.hpp"
#include "schedule/thread_scheduler.hpp"
#include "world/world.hpp"

namespace libprobe::bench {
namespace {

/// For bench/xatlas: each instance in world space, in parts that 16-bit indices can hold. A part is two counts, its
/// positions, and its indices as 32 bits.
void write_world_meshes(const bake::Scene& scene, const std::string& file) {
    constexpr std::size_t most_triangles = 20'000, most_vertices = 60'000;
    ByteWriter out;
    for (const bake::Instance& instance : scene.instances) {
        const bake::Mesh& mesh = scene.meshes[instance.mesh];
        const bake::Affine to_world = bake::to_eigen(instance.transform);
        const std::size_t step = mesh.positions.size() < most_vertices && mesh.triangles.size() < 2 * most_vertices
                                     ? mesh.triangles.size()
                                     : most_triangles;
        for (std::size_t first = 0; first < mesh.triangles.size(); first += step) {
            std::unordered_map<std::uint32_t, std::uint32_t> numbers;
            std::vector<Vec3> positions;
            std::vector<std::uint32_t> indices;
            for (const auto& triangle :
                 std::span(mesh.triangles).subspan(first, std::min(step, mesh.triangles.size() - first))) {
                for (const std::uint32_t vertex : triangle) {
                    const auto [number, is_new] = numbers.try_emplace(vertex, positions.size());
                    if (is_new) positions.push_back(bake::to_vec3(to_world * bake::to_eigen(mesh.positions[vertex])));
                    indices.push_back(number->second);
                }
            }
            out.write(
                std::array{static_cast<std::uint32_t>(positions.size()), static_cast<std::uint32_t>(indices.size())});
            out.write_array(positions);
            out.write_array(indices);
        }
    }
    bake::save(file, out.bytes());
}

}  // namespace

bake::Scene bumpy_ball(std::uint32_t triangles) {
    const auto rings = static_cast<std::uint32_t>(std::sqrt(triangles / 4.0)), segments = 2 * rings;
    bake::Mesh mesh;
    for (std::uint32_t i = 0; i < (rings + 1) * segments; ++i) {
        const std::uint32_t ring = i / segments, next = ring * segments + (i + 1) % segments;
        const float down = pi * (ring + 0.5f) / (rings + 1), around = 2 * pi * (i % segments) / segments;
        // Bumps as high as a triangle is wide.
        const float radius = 1 + std::sin(down) * pi / rings * bake::unit_float(bake::mix_seed(0, i));
        mesh.positions.push_back(
            Vec3{std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)} * radius);
        if (ring < rings)
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{i, next, next + segments}, {i, next + segments, i + segments}});
    }
    return {.materials{{}}, .meshes{std::move(mesh)}, .instances{{}}};
}

void measure_atlas(bake::Scene scene, const std::string& meshes_file) {
    constexpr double texels = 500'000;
    double area = 0;
    for (bake::Material& material : scene.materials) material.double_sided = false;
    for (bake::Instance& instance : scene.instances) {
        instance.lightmap = bake::LightmapUse::always;
        area += bake::surface_area(scene, instance);
    }
    write_world_meshes(scene, meshes_file);
    const auto texel_size = static_cast<float>(std::sqrt(area / texels));

    const double start = process_seconds();
    const bake::World world(scene, bake::Settings{});
    bake::ThreadScheduler one_thread(1);
    const bake::Atlas atlas = bake::make_atlas(world.space(), {texel_size}, false, one_thread);
    fmt::print(R"({{"texel_size": {}, "seconds": {}, "charts": {}, "wall_cuts": {}, "coverage": {}, "texels": {}}})",
               texel_size, process_seconds() - start, atlas.charts.size(), atlas.wall_cuts, atlas.coverage(),
               atlas.texels());
}

}  // namespace libprobe::bench
