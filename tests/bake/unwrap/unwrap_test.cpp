#include "unwrap/unwrap.hpp"

#include <map>
#include <random>

#include "support/catch.hpp"
#include "unwrap/packing.hpp"
#include "unwrap/raster.hpp"

using namespace libprobe;
using namespace libprobe::bake;

namespace {

Mesh sheet(std::uint32_t columns, std::uint32_t rows, const std::function<Vector3(float u, float v)>& point) {
    Mesh mesh;
    for (std::uint32_t y = 0; y <= rows; ++y) {
        for (std::uint32_t x = 0; x <= columns; ++x) {
            const auto i = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(to_vec3(point(static_cast<float>(x) / columns, static_cast<float>(y) / rows)));
            if (x < columns && y < rows)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{i, i + 1, i + columns + 2}, {i, i + columns + 2, i + columns + 1}});
        }
    }
    return mesh;
}

/// A crumpled sheet with all that is wrong with real meshes: fins, doubles, slivers, points and flipped faces.
Mesh wretched_mesh(std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto unit = [&] { return static_cast<float>(random() % 1000) / 1000; };
    const float size = 2 + 40 * unit(), bumps = size * unit() * unit() / 2, curl = 9 * unit();
    Mesh mesh = sheet(8, 8, [&](float u, float v) {
        return Vector3(size * std::cos(curl * u), size * v, size * std::sin(curl * u) + bumps * unit());
    });
    for (int i = 0; i < 30; ++i) {
        const auto [a, b, c] = mesh.triangles[random() % mesh.triangles.size()];
        const auto any = static_cast<std::uint32_t>(random() % mesh.positions.size()),
                   fresh = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.push_back((mesh.positions[a] + mesh.positions[b]) * 0.5f);
        mesh.triangles.push_back(std::array<std::array<std::uint32_t, 3>, 6>{
            {{b, a, any}, {a, b, c}, {c, b, a}, {a, a, b}, {a, a, a}, {b, a, fresh}}}[random() % 6]);
    }
    return mesh;
}

float area_of(const Mesh& mesh, std::size_t triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    return to_eigen(mesh.positions[b] - mesh.positions[a])
               .cross(to_eigen(mesh.positions[c] - mesh.positions[a]))
               .norm() /
           2;
}

/// The most that any quarter of a texel is covered.
float deepest_cover(const Chart& chart) {
    std::map<std::pair<int, int>, float> covers;
    float deepest = 0;
    Dicer dicer(0.5f);
    for (const Polygon& polygon : chart.polygons) {
        dicer.dice(chart.outline(polygon), -1, 1000, [&](int x, int y, std::span<const ChartPoint> part) {
            deepest = std::max(deepest, covers[{x, y}] += 4 * std::abs(signed_area(part)));
        });
    }
    return deepest;
}

std::vector<Chart> unwrapped(const Mesh& mesh) {
    return unwrap(mesh, Eigen::Matrix3f::Identity());
}

}  // namespace

TEST_CASE("any mesh is unwrapped whole, with its area and no overlap", "[unwrap]") {
    const std::uint32_t seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    const Mesh mesh = wretched_mesh(seed);
    std::vector<int> uses(mesh.triangles.size());
    float worst_area = 0, worst_cover = 0;
    for (const Chart& chart : unwrapped(mesh)) {
        float area = 0;
        for (const Polygon& polygon : chart.polygons) ++uses[polygon.triangle], area += area_of(mesh, polygon.triangle);
        worst_area = std::max(worst_area, std::abs(chart.area() - area) / (area + 1));
        worst_cover = std::max(worst_cover, deepest_cover(chart));
    }
    CHECK(worst_area < 0.01f);
    CHECK(worst_cover < 1.01f);
    int wrong = 0;
    for (std::size_t i = 0; i < uses.size(); ++i)
        wrong += uses[i] == 1 || (uses[i] == 0 && area_of(mesh, i) < 1e-3f) ? 0 : 1;
    CHECK(wrong == 0);
}

TEST_CASE("a vault unrolls without stretch, and a spiral ramp does not lie on itself", "[unwrap]") {
    const Mesh vault =
        sheet(24, 4, [](float u, float v) { return Vector3(10 * std::cos(3 * u), 10 * std::sin(3 * u), 20 * v); });
    const std::vector<Chart> flat = unwrapped(vault);
    REQUIRE(flat.size() == 1);
    CHECK_THAT(flat[0].bounds().sizes().maxCoeff(), WithinRel(30, 0.01f));
    CHECK_THAT(flat[0].bounds().sizes().minCoeff(), WithinRel(20, 0.01f));

    const auto ramp = [](float u, float v) {
        return Vector3((6 + 4 * v) * std::cos(6 * pi * u), 6 * u, (6 + 4 * v) * std::sin(6 * pi * u));
    };
    for (const Chart& chart : unwrapped(sheet(72, 2, ramp))) CHECK(deepest_cover(chart) < 1.01f);
}

TEST_CASE("a bumpy mesh does not shatter", "[unwrap]") {
    std::mt19937 random(1);
    // Bumps as high as its triangles are wide, and no normals to say that it is smooth.
    const Mesh rocks = sheet(
        50, 50, [&](float u, float v) { return Vector3(50 * u, static_cast<float>(random() % 1000) / 1000, 50 * v); });
    CHECK(unwrapped(rocks).size() <= 10);
}

TEST_CASE("no bicubic read of a packed chart takes a texel that another's takes", "[unwrap]") {
    const Gutter gutter = GENERATE(Gutter{}, Gutter{4, 2});
    std::vector<Chart> charts;
    for (std::uint32_t seed = 20; seed < 23; ++seed)
        std::ranges::move(unwrapped(wretched_mesh(seed)), std::back_inserter(charts));
    std::vector<Footprint> footprints;
    std::vector<const Footprint*> items;
    footprints.reserve(charts.size());
    for (Chart& chart : charts)
        snap_to_texels(chart), items.push_back(&footprints.emplace_back(Footprint::of(chart, gutter)));
    const Packing packing = pack(items, 1024);

    const int width = packing.width * gutter.cell, height = packing.height * gutter.cell;
    std::vector<std::size_t> readers(static_cast<std::size_t>(width) * height, charts.size());
    int clashes = 0;
    const auto read = [&](std::size_t chart, const Vector2& at) {
        // The texels whose centres are nearer than 2 along both axes.
        const Eigen::Array2i first = (at.array() - 2.49f).ceil().cast<int>(),
                             last = (at.array() + 1.49f).floor().cast<int>();
        for (int y = first.y(); y <= last.y(); ++y) {
            for (int x = first.x(); x <= last.x(); ++x) {
                const bool is_inside = x >= 0 && y >= 0 && x < width && y < height;
                const std::size_t earlier = is_inside ? std::exchange(readers[y * width + x], chart) : SIZE_MAX;
                clashes += earlier == chart || earlier == charts.size() ? 0 : 1;
            }
        }
    };
    for (std::size_t i = 0; i < charts.size(); ++i) {
        move_to_berth(charts[i], footprints[i], packing.berths[i].value(), gutter);
        for (const Polygon& polygon : charts[i].polygons) {
            const auto outline = charts[i].outline(polygon);
            for (int k = 0; k < 3 * 16; ++k)
                read(i, outline[k % 3].toward(outline[(k + 1) % 3], static_cast<float>(k % 16) / 16).flat());
        }
    }
    CHECK(clashes == 0);
}
