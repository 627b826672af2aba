#include "lit_mesh.hpp"

#include <unordered_map>

#include "libprobe/bake/error.hpp"
#include "libprobe/bake/inspect.hpp"
#include "math.hpp"

namespace libprobe::viewer {
namespace {

std::vector<std::array<float, 1>> number_islands(const LightmapMesh& lit) {
    std::vector<std::array<float, 1>> islands;
    for (const std::uint32_t chart : bake::chart_numbers(lit))
        islands.push_back({spread_point(static_cast<int>(chart + lit.vertices.size())).x()});
    return islands;
}

}  // namespace

LitMesh::LitMesh(const bake::Mesh& source, const LightmapMesh& lit)
    : mesh{.triangles = lit.triangles, .material = source.material}, islands(number_islands(lit)) {
    std::unordered_map<std::uint32_t, std::uint32_t> by_number;
    for (std::uint32_t i = 0; i < source.positions.size(); ++i)
        by_number[source.vertex_numbers.empty() ? i : source.vertex_numbers[i]] = i;
    for (const auto& [numbers, shares, uv] : lit.vertices) {
        std::array<std::uint32_t, 3> sources{};
        for (int k = 0; k < 3; ++k) {
            if (!by_number.contains(numbers[k]))
                throw bake::Error("the lightmaps name a vertex that the scene lacks. Bake again.");
            sources[k] = by_number[numbers[k]];
        }
        const auto blend = [&, &weights = shares]<class T>(const std::vector<T>& from, std::vector<T>& to) {
            if (from.empty()) return;
            using Floats = std::array<float, sizeof(T) / sizeof(float)>;
            Floats sum{};
            for (int k = 0; k < 3; ++k) {
                const auto values = std::bit_cast<Floats>(from[sources[k]]);
                for (std::size_t c = 0; c < sum.size(); ++c) sum[c] += weights[k] * values[c];
            }
            to.push_back(std::bit_cast<T>(sum));
        };
        blend(source.positions, mesh.positions);
        blend(source.normals, mesh.normals);  // The shader turns them toward the eye, on the back of a sheet too.
        blend(source.uvs[0], mesh.uvs[0]);
        blend(source.uvs[1], mesh.uvs[1]);
        blend(source.colors, mesh.colors);
        mesh.lightmap_uvs.push_back(uv);
    }
}

}  // namespace libprobe::viewer
