#include "atlas/rim.hpp"

namespace libprobe::bake {
namespace {

constexpr float covering_gap = 0.15f;  ///< Texels.

/// From a point of an outline toward its `middle`, by the inset as measured across `edge`, or half way.
ChartPoint inset(const ChartPoint& point, const ChartPoint& middle, const Vector2& edge) {
    const float depth = std::abs(cross(edge.stableNormalized(), middle.flat() - point.flat()));
    return point.toward(middle, rim_inset / std::max(depth, 2 * rim_inset));
}

}  // namespace

std::vector<RimPoint> rim_points(const Chart& chart) {
    std::vector<RimPoint> points;
    float owed = 0.5f;  // Carried from edge to edge, since they may be far shorter than a texel.
    for (const auto& [ends, index, corner] : border_of(chart)) {
        const auto outline = chart.outline(chart.polygons[index]);
        const ChartPoint &from = outline[corner], &to = outline[(corner + 1) % outline.size()],
                         middle = centroid(outline);
        const Vector2 edge = to.flat() - from.flat();
        const float length = edge.norm(), count = std::max(std::floor(owed += length), length > 0.25f ? 1.0f : 0.0f);
        owed = std::max(0.0f, owed - count);
        const Vector2 across = Vector2(-edge.y(), edge.x()).stableNormalized();
        const Vector2 inward = across * std::copysign(1.0f, across.dot(middle.flat() - from.flat()));
        for (int i = 0; i < static_cast<int>(count); ++i)
            points.push_back(
                {&chart.polygons[index], inset(from.toward(to, (i + 0.5f) / count), middle, edge), inward});
    }
    return points;
}

bool is_covered(const Side& side, const SidePoint& point, float texel_size) {
    const float height = covering_gap * texel_size / 2;
    return (side.perch(point, height) - point.position).norm() < 0.99f * height;
}

std::optional<ChartPoint> find_sliver(const Space& space, BurialMemory& burials, const Side& side,
                                      const Polygon& polygon, std::span<const ChartPoint> part, float texel_size) {
    const auto perch_at = [&](const ChartPoint& place) {
        return side.perch(side.at(polygon, place), sliver_perch * texel_size);
    };
    const ChartPoint middle = centroid(part);
    const Vector3 start = perch_at(middle);
    const bool is_under_cover = is_covered(side, side.at(polygon, middle), texel_size);
    const auto is_open = [&](const ChartPoint& place) {
        return !is_covered(side, side.at(polygon, place), texel_size) &&
               !burials.is_buried(perch_at(place), burial_reach * texel_size);
    };
    // Toward the middle of each edge first, where a sliver is most likely to be more than a scrap.
    for (const float along : {0.5f, 0.0f}) {
        for (std::size_t i = 0; i < part.size(); ++i) {
            const ChartPoint &from = part[i], &to = part[(i + 1) % part.size()];
            const ChartPoint end = inset(from.toward(to, along), middle, to.flat() - from.flat());
            const Vector3 way = perch_at(end) - start;
            const float length = way.norm(), gap = 4 * side.at(polygon, end).tolerance;
            if (!(length > gap)) continue;
            const auto exit = space.geometry.intersect({start, way / length, length}, Surfaces::solid);
            if (!exit) {
                if (is_under_cover && is_open(end)) return end;
                continue;
            }
            const float passed = std::min(length, exit->distance + gap);
            const auto next = space.geometry.intersect({start + way * (passed / length), way / length, length - passed},
                                                       Surfaces::solid);
            const ChartPoint beyond = middle.toward(end, next ? (passed + next->distance / 2) / length : 1);
            if (is_open(beyond)) return beyond;
            if (next && is_open(end)) return end;
        }
    }
    return std::nullopt;
}

}  // namespace libprobe::bake
