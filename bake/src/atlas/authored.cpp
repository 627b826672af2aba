#include "atlas/authored.hpp"

#include <map>

#include "io/fail.hpp"
#include "io/warnings.hpp"
#include "scene/instances.hpp"
#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

/// In the unit square.
Chart authored_chart(const Scene& scene, std::uint32_t instance) {
    const Mesh& mesh = scene.meshes[scene.instances[instance].mesh];
    const auto uv = [&](std::uint32_t vertex) -> Vector2 {
        const Eigen::Array2f given(mesh.lightmap_uvs[vertex][0], mesh.lightmap_uvs[vertex][1]);
        if (!((given - 0.5f).abs() <= 0.501f).all()) {
            fail(
                "the mesh of {} has the lightmap coordinates ({}, {}), but they must be from 0 to 1. Choose another "
                "UV set with libprobe_lightmap_uv, or remove that key to have it unwrapped.",
                InstanceLabels(scene).label(instance), given.x(), given.y());
        }
        return given.max(0).min(1);
    };
    Chart chart;
    for (std::uint32_t i = 0; const auto& [a, b, c] : mesh.triangles) chart.add_triangle(i++, uv(a), uv(b), uv(c));
    return chart;
}

/// The share of the triangles' area that lies on others.
float overlap_of(std::span<const LaidChart> charts) {
    constexpr int cells = 256;
    std::vector<float> covered(std::size_t{cells + 1} * (cells + 1));
    Dicer dicer(1.0f / cells);
    for (const LaidChart& laid : charts) {
        for (const Polygon& polygon : laid.chart.polygons) {
            dicer.dice(laid.chart.outline(polygon), 0, cells,
                       [&](int column, int row, std::span<const ChartPoint> part) {
                           covered[row * (cells + 1) + std::clamp(column, 0, cells)] +=
                               std::abs(signed_area(part)) * cells * cells;
                       });
        }
    }
    double total = 0, excess = 0;
    for (const float share : covered) total += share, excess += std::max(0.0f, share - 1.01f);
    return total > 0 ? static_cast<float>(excess / total) : 1;
}

}  // namespace

void add_authored_layouts(const Scene& scene, const Objects& objects, const Gutter& gutter, int side,
                          std::vector<Layout>& layouts, std::vector<Warning>& warnings) {
    struct Authored {
        std::vector<LaidChart> charts;
        double area = 0;
        std::map<int, std::size_t> layout_by_size;
    };
    std::map<std::vector<std::uint32_t>, Authored> by_meshes;
    for (std::uint32_t index = 0; index < objects.all.size(); ++index) {
        const Object& object = objects.all[index];
        if (!object.is_authored) continue;
        std::vector<std::uint32_t> meshes;
        double area = 0;
        for (const std::uint32_t instance : object.instances) {
            meshes.push_back(scene.instances[instance].mesh);
            area += surface_area(scene, scene.instances[instance]);
        }
        Authored& authored = by_meshes[meshes];
        if (authored.charts.empty()) {
            for (std::uint32_t part = 0; part < meshes.size(); ++part)
                authored.area +=
                    authored.charts.emplace_back(LaidChart{authored_chart(scene, object.instances[part]), part})
                        .chart.area();
            if (const float overlap = overlap_of(authored.charts); overlap > 0.001f) {
                warnings.push_back(
                    make_warning("lightmap-overlap", scene.instances[object.instances[0]].name,
                                 "the mesh of {} has lightmap coordinates that overlap in {:.3g}% of their area, where "
                                 "two places will show one light. Unwrap it again, or remove libprobe_lightmap_uv.",
                                 InstanceLabels(scene).label(object.instances[0]), 100 * overlap));
            }
        }
        const double wanted = authored.area > 0 ? std::sqrt(area / authored.area) / object.texel_size : 1;
        const double largest = std::floor(static_cast<float>(side * gutter.cell) - gutter.inset() - gutter.margin);
        const auto size = static_cast<float>(std::clamp(std::round(wanted), 1.0, largest));
        const auto [known, is_new] = authored.layout_by_size.try_emplace(static_cast<int>(size), layouts.size());
        if (is_new) {
            const Vector2 inset = Vector2::Constant(gutter.inset());
            const int cells = static_cast<int>(std::ceil((size + gutter.inset() + gutter.margin) / gutter.cell));
            layouts.push_back({{},
                               authored.charts,
                               Layout::Tile{cells, cells, Rectangle(inset, Vector2(inset.array() + size))},
                               true});
            for (LaidChart& laid : layouts.back().charts) {
                laid.chart.transform([&](const Vector2& uv) -> Vector2 { return inset + size * uv; });
                laid.coarseness = wanted > 1.5 * largest ? static_cast<float>(wanted / largest) : 1;
            }
        }
        layouts[known->second].objects.push_back(index);
    }
}

}  // namespace libprobe::bake
