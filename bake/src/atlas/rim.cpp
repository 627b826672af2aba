#include "atlas/rim.hpp"

#include "space/survey.hpp"

namespace libprobe::bake {

bool is_strip(const Chart& chart) {
    constexpr std::size_t most_polygons = 8;
    constexpr float widest = 2;  // Texels.
    const Vector2 size = chart.bounds().sizes();
    return chart.polygons.size() <= most_polygons && chart.area() < widest * size.maxCoeff() && size.maxCoeff() > 1;
}

std::vector<RimPoint> open_rim(const Space& space, const Side& side, const Polygon& polygon,
                               std::span<const ChartPoint> part) {
    constexpr float inset = 0.01f, height = 0.1f;  // Texels.
    std::vector<RimPoint> open;
    const ChartPoint middle = centroid(part);
    for (std::size_t i = 0; i < part.size(); ++i) {
        const ChartPoint &from = part[i], &to = part[(i + 1) % part.size()];
        const Vector2 edge = to.flat() - from.flat();
        const float depth = std::abs(cross(edge.normalized(), middle.flat() - from.flat()));
        const float texel = (side.position(polygon, to) - side.position(polygon, from)).norm() / edge.norm();
        if (!(depth > inset && std::isnormal(texel))) continue;
        const ChartPoint place = from.toward(to, 0.5f).toward(middle, inset / depth);
        const SidePoint point = side.at(polygon, place);
        const Vector3 perch = point.position + point.normal * (height * texel);
        if (!space.blocked(point.position, perch + (perch - point.position)) && !Survey(space, perch).buried())
            open.push_back({place, point, perch});
    }
    return open;
}

}  // namespace libprobe::bake
