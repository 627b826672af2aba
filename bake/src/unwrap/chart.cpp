#include "unwrap/chart.hpp"

namespace libprobe::bake {
namespace {

/// By Andrew's monotone chain.
std::vector<Vector2> convex_hull(std::span<const ChartPoint> corners) {
    std::vector<std::pair<float, float>> points;
    points.reserve(corners.size());
    for (const ChartPoint& corner : corners) points.emplace_back(corner.x, corner.y);
    std::ranges::sort(points);
    std::vector<Vector2> hull;
    for (int side = 0; side < 2; ++side, std::ranges::reverse(points)) {
        const std::size_t start = hull.size();
        for (const auto& [x, y] : points) {
            const Vector2 point(x, y);
            while (hull.size() >= start + 2 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
    }
    return hull;
}

Vector2 along_axis(const Vector2& axis, const Vector2& point) {
    return {axis.dot(point), cross(axis, point)};
}

}  // namespace

void Chart::add(std::uint32_t triangle, std::span<const ChartPoint> outline) {
    if (outline.empty()) return;
    polygons.push_back(
        {triangle, static_cast<std::uint32_t>(corners.size()), static_cast<std::uint32_t>(outline.size())});
    corners.insert(corners.end(), outline.begin(), outline.end());
}

void Chart::add_triangle(std::uint32_t triangle, const Vector2& a, const Vector2& b, const Vector2& c) {
    add(triangle, std::array<ChartPoint, 3>{{{0, 0, a.x(), a.y()}, {1, 0, b.x(), b.y()}, {0, 1, c.x(), c.y()}}});
}

float Chart::area() const {
    double sum = 0;
    for (const Polygon& polygon : polygons) sum += std::abs(signed_area(outline(polygon)));
    return static_cast<float>(sum);
}

Rectangle Chart::bounds() const {
    Rectangle box;
    for (const ChartPoint& corner : corners) box.extend(corner.flat());
    return box;
}

void Chart::write(ByteWriter& out) const {
    out.write(std::array{polygons.size(), corners.size()});
    out.write_array(polygons);
    out.write_array(corners);
}

Chart Chart::read(ByteReader& in) {
    const auto [polygons, corners] = in.read<std::array<std::size_t, 2>>();
    return {in.read_array<Polygon>(polygons), in.read_array<ChartPoint>(corners)};
}

float signed_area(std::span<const ChartPoint> outline) {
    float twice = 0;
    for (std::size_t i = 2; i < outline.size(); ++i)
        twice += cross(outline[i - 1].flat() - outline[0].flat(), outline[i].flat() - outline[0].flat());
    return twice / 2;
}

ChartPoint centroid(std::span<const ChartPoint> outline) {
    ChartPoint middle;
    float total = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        const ChartPoint &a = outline[0], &b = outline[i - 1], &c = outline[i];
        const float area = std::abs(cross(b.flat() - a.flat(), c.flat() - a.flat())) + 1e-30f;
        middle = middle.toward(a.toward(b.toward(c, 0.5f), 2.0f / 3), area / (total += area));
    }
    return middle;
}

std::vector<BorderEdge> border_of(const Chart& chart) {
    std::vector<BorderEdge> edges, border;
    for (std::uint32_t i = 0; i < chart.polygons.size(); ++i) {
        const auto outline = chart.outline(chart.polygons[i]);
        for (std::uint32_t k = 0; k < outline.size(); ++k) {
            const ChartPoint &a = outline[k], &b = outline[(k + 1) % outline.size()];
            edges.push_back({std::min(std::array{a.x, a.y, b.x, b.y}, std::array{b.x, b.y, a.x, a.y}), i, k});
        }
    }
    std::ranges::sort(edges);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if ((i == 0 || edges[i - 1].ends != edges[i].ends) &&
            (i + 1 == edges.size() || edges[i + 1].ends != edges[i].ends))
            border.push_back(edges[i]);
    }
    return border;
}

PolygonMap::PolygonMap(std::span<const ChartPoint> outline)
    : origin_weights_(outline[0].u, outline[0].v), origin_flat_(outline[0].x, outline[0].y) {
    const auto area = [&](std::size_t i) {
        return std::abs(signed_area(std::array{outline[0], outline[i - 1], outline[i]}));
    };
    std::size_t best = 2;
    for (std::size_t i = 3; i < outline.size(); ++i) best = area(i) > area(best) ? i : best;
    for (int k = 0; k < 2; ++k) {
        const ChartPoint& corner = outline[best - k];
        weights_.col(k) = Eigen::Vector2d(corner.u, corner.v) - origin_weights_;
        flat_.col(k) = Eigen::Vector2d(corner.x, corner.y) - origin_flat_;
    }
}

ChartPoint PolygonMap::at(const Vector2& flat) const {
    Eigen::Vector2d weights = origin_weights_;
    if (flat_.determinant() != 0) weights += weights_ * (flat_.inverse() * (flat.cast<double>() - origin_flat_));
    return {static_cast<float>(weights.x()), static_cast<float>(weights.y()), flat.x(), flat.y()};
}

Vector2 PolygonMap::flat(float u, float v) const {
    Eigen::Vector2d flat = origin_flat_;
    if (weights_.determinant() != 0) flat += flat_ * (weights_.inverse() * (Eigen::Vector2d(u, v) - origin_weights_));
    return flat.cast<float>();
}

void split_outline(std::span<const ChartPoint> outline, std::span<const float> heights, std::vector<ChartPoint>& below,
                   std::vector<ChartPoint>& above) {
    below.clear();
    above.clear();
    const auto [lowest, highest] = std::ranges::minmax(heights);
    if (lowest >= 0 || highest <= 0) return (highest <= 0 ? below : above).assign(outline.begin(), outline.end());
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const std::size_t next = i + 1 < outline.size() ? i + 1 : 0;
        if (heights[i] <= 0) below.push_back(outline[i]);
        if (heights[i] >= 0) above.push_back(outline[i]);
        // Always from below, so that the polygon across the edge gets the very same point.
        const auto [low, high] = heights[i] < 0 ? std::pair(i, next) : std::pair(next, i);
        if (!(heights[low] < 0 && heights[high] > 0)) continue;
        below.push_back(outline[low].toward(outline[high], heights[low] / (heights[low] - heights[high])));
        above.push_back(below.back());
    }
}

std::array<Chart, 2> split_chart(const Chart& chart, std::span<const float> heights) {
    std::array<Chart, 2> parts;
    std::vector<ChartPoint> below, above;
    for (const Polygon& polygon : chart.polygons) {
        split_outline(chart.outline(polygon), heights.subspan(polygon.first, polygon.count), below, above);
        parts[0].add(polygon.triangle, below);
        parts[1].add(polygon.triangle, above);
    }
    return parts;
}

std::array<Chart, 2> halve_chart(const Chart& chart) {
    const Rectangle box = chart.bounds();
    const int axis = box.sizes().x() >= box.sizes().y() ? 0 : 1;
    std::vector<float> heights;
    heights.reserve(chart.corners.size());
    for (const ChartPoint& corner : chart.corners) {
        const float height = corner.flat()[axis] - box.center()[axis];
        heights.push_back(std::abs(height) > 1e-4f * box.sizes()[axis] ? height : 0);
    }
    return split_chart(chart, heights);
}

void straighten(Chart& chart) {
    const std::vector<Vector2> hull = convex_hull(chart.corners);
    constexpr std::size_t most_tries = 64;
    Vector2 best_axis = Vector2::UnitX();
    float least = infinity;
    for (std::size_t i = 0; i < hull.size(); i += 1 + hull.size() / most_tries) {
        const Vector2 axis = (hull[(i + 1) % hull.size()] - hull[i]).stableNormalized();
        Rectangle box;
        for (const Vector2& point : hull) box.extend(along_axis(axis, point));
        // With its gutter, which makes a right triangle lie along its legs.
        const float area = (box.sizes().array() + 1).prod();
        if (area < least && axis.squaredNorm() > 0.5f) least = area, best_axis = axis;
    }
    chart.transform([&](const Vector2& point) { return along_axis(best_axis, point); });
    chart.transform(
        [origin = Vector2(chart.bounds().min())](const Vector2& point) -> Vector2 { return point - origin; });
}

void snap_to_texels(Chart& chart) {
    const Eigen::Array2f size = chart.bounds().max().array().max(1e-20f), texels = (size - 0.2f).ceil().max(1);
    chart.transform([&](const Vector2& point) -> Vector2 { return point.array() / size * texels; });
}

}  // namespace libprobe::bake
