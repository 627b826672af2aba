#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/bytes.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {

using Rectangle = Eigen::AlignedBox2f;

inline float cross(const Vector2& a, const Vector2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// A point of a mesh's triangle, and where it lies in its chart.
struct ChartPoint {
    float u = 0, v = 0;  ///< The weights of the triangle's second and third corners.
    float x = 0, y = 0;  ///< Texels.

    [[nodiscard]] Vector2 flat() const { return {x, y}; }
    void move_to(const Vector2& to) { x = to.x(), y = to.y(); }
    [[nodiscard]] ChartPoint toward(const ChartPoint& to, float t) const {
        return {u + t * (to.u - u), v + t * (to.v - v), x + t * (to.x - x), y + t * (to.y - y)};
    }
};

/// A triangle of a mesh, or a convex part of one.
struct Polygon {
    std::uint32_t triangle = 0;
    std::uint32_t first = 0, count = 0;  ///< Of the chart's corners.
};

/// A piece of a mesh, laid flat.
struct Chart {
    std::vector<Polygon> polygons;
    std::vector<ChartPoint> corners;

    void add(std::uint32_t triangle, std::span<const ChartPoint> outline);
    void add_triangle(std::uint32_t triangle, const Vector2& a, const Vector2& b, const Vector2& c);
    [[nodiscard]] std::span<const ChartPoint> outline(const Polygon& polygon) const {
        return std::span(corners).subspan(polygon.first, polygon.count);
    }
    [[nodiscard]] float area() const;
    [[nodiscard]] Rectangle bounds() const;
    /// Moves each corner to `map(corner)`.
    template <class Map>
    void transform(const Map& map) {
        for (ChartPoint& corner : corners) corner.move_to(map(corner.flat()));
    }

    void write(ByteWriter& out) const;
    [[nodiscard]] static Chart read(ByteReader& in);
    static void transfer(auto& archive, auto& self) { archive(self.polygons, self.corners); }
};

/// Positive if the outline runs from +x to +y.
[[nodiscard]] float signed_area(std::span<const ChartPoint> outline);
[[nodiscard]] ChartPoint centroid(std::span<const ChartPoint> outline);

struct BorderEdge {
    std::array<float, 4> ends;  ///< The same from either side.
    std::uint32_t polygon, corner;

    auto operator<=>(const BorderEdge&) const = default;
};

/// The edges that only one polygon has.
[[nodiscard]] std::vector<BorderEdge> border_of(const Chart& chart);

/// The map between a polygon's triangle and its chart, which goes on past its edges.
class PolygonMap {
public:
    explicit PolygonMap(std::span<const ChartPoint> outline);

    [[nodiscard]] ChartPoint at(const Vector2& flat) const;
    [[nodiscard]] Vector2 flat(float u, float v) const;

private:
    Eigen::Vector2d origin_weights_, origin_flat_;
    Eigen::Matrix2d weights_, flat_;  ///< Two edges, in each of the spaces.
};

/// Parts an outline where `heights`, one for each corner, pass through 0. A side that gets no area is left empty.
void split_outline(std::span<const ChartPoint> outline, std::span<const float> heights, std::vector<ChartPoint>& below,
                   std::vector<ChartPoint>& above);
/// The same for a chart. Returns the part below, and then that above.
[[nodiscard]] std::array<Chart, 2> split_chart(const Chart& chart, std::span<const float> heights);
/// Across its longer side.
[[nodiscard]] std::array<Chart, 2> halve_chart(const Chart& chart);

/// Turns a chart so that its bounding rectangle is least, and starts that at the origin.
void straighten(Chart& chart);
/// Stretches a straightened chart a little, so that it spans whole texels, which it would take up anyway.
void snap_to_texels(Chart& chart);

}  // namespace libprobe::bake
