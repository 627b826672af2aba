#include <fmt/core.h>

#include "../../examples/boxes.hpp"
#include "benchmarks.hpp"
#include "libprobe/bake/bake.hpp"
#include "math/sampler.hpp"

namespace libprobe::bench {
namespace {

/// 20 x 4 x 20 m, with pillars.
bake::Scene pillared_hall() {
    bake::Scene scene;
    add_box(scene, {{0, 0, 0}, {20, 4, 20}}, {0.5f, 0.5f, 0.5f});
    for (auto& triangle : scene.meshes[0].triangles) std::swap(triangle[0], triangle[1]);
    for (const float x : {4.2f, 9.7f, 15.2f}) {
        for (const float z : {4.2f, 9.7f, 15.2f})
            add_box(scene, {{x, 0, z}, {x + 0.6f, 4, z + 0.6f}}, {0.6f, 0.4f, 0.3f});
    }
    return scene;
}

Vec3 scattered(std::uint32_t index, float height) {
    const bake::Vector2 u = bake::Sampler(0, index).next_2d();
    return {0.5f + 19 * u.x(), height, 0.5f + 19 * u.y()};
}

/// A rippled square of about `triangles`, from the origin to (size, 0, size).
bake::Mesh carpet(std::uint32_t triangles, float size) {
    const auto cells = static_cast<std::uint32_t>(std::sqrt(triangles / 2));
    bake::Mesh mesh;
    for (std::uint32_t i = 0; i <= cells; ++i) {
        for (std::uint32_t j = 0; j <= cells; ++j) {
            const float x = size * i / cells, z = size * j / cells;
            mesh.positions.push_back({x, 0.05f + 0.03f * std::sin(5 * x) * std::sin(5 * z), z});
            const std::uint32_t here = i * (cells + 1) + j, back = here - cells - 1;
            if (i > 0 && j > 0)
                mesh.triangles.insert(mesh.triangles.end(), {{back - 1, back, here}, {back - 1, here, here - 1}});
        }
    }
    return mesh;
}

/// Triangles under the ceiling that face down, with 1 m^2 between them.
bake::Mesh glowing_triangles(std::uint32_t count) {
    bake::Mesh mesh;
    const float leg = std::sqrt(2.0f / count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const Vec3 corner = scattered(i, 3.9f);
        mesh.positions.insert(mesh.positions.end(), {corner, corner + Vec3{leg, 0, 0}, corner + Vec3{0, 0, leg}});
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return mesh;
}

}  // namespace

void measure_scaling(const std::string& what, std::uint32_t count) {
    bake::Scene scene = pillared_hall();
    bake::Settings settings{.reflection_probes = bake::no_reflection_probes};
    const auto mesh = static_cast<std::uint32_t>(scene.meshes.size());
    const std::uint32_t lamps = what == "lamps" ? count : what == "emitters" ? 0 : 10;
    for (std::uint32_t i = 0; i < lamps; ++i)
        settings.lights.push_back({.intensity = 1000.0f / lamps, .position = scattered(i, 3.3f)});

    if (what == "emitters") {
        scene.meshes.emplace_back(glowing_triangles(count)).material = scene.materials.size();
        scene.materials.push_back({.base_color{}, .emission{1000, 1000, 1000}});
        scene.instances.push_back({mesh});
    } else if (what == "probes") {
        settings.spacing = std::cbrt(20.0f * 4 * 20 / count);
    } else if (what == "triangles") {
        scene.meshes.push_back(carpet(count, 20));
        scene.instances.push_back({mesh});
    } else if (what == "instances") {
        scene.meshes.push_back(carpet(20'000, 0.4f));
        for (std::uint32_t i = 0; i < count; ++i) scene.instances.push_back({mesh, {.translation = scattered(i, 0)}});
    } else if (what != "lamps") {
        throw bake::Error(fmt::format("\"{}\" is not lamps, emitters, probes, triangles or instances.", what));
    }

    const double start = process_seconds();
    const bake::Report report = bake::bake(scene, settings).report;
    fmt::print(R"({{"seconds": {}, "probes": {}, "triangles": {}}})", process_seconds() - start, report.probes,
               report.triangles);
}

}  // namespace libprobe::bench
