#include "atlas/exposure.hpp"

#include "atlas/rim.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/burial.hpp"
#include "space/light_search.hpp"

namespace libprobe::bake {
namespace {

/// Whether `test(point, index)` holds just above any of some points that are spread evenly over the chart, and along
/// its rim.
template <class Test>
bool holds_somewhere(const Side& side, const Chart& chart, float texel_size, float most_points, const Test& test) {
    constexpr float texels_per_point = 16;
    std::vector<float> shares;
    shares.reserve(chart.polygons.size());
    for (const Polygon& polygon : chart.polygons) shares.push_back(std::abs(signed_area(chart.outline(polygon))));
    const auto points = std::clamp(static_cast<float>(accumulate_cdf(shares)) / texels_per_point, 2.0f, most_points);
    for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(points); ++i) {
        Sampler sampler(0, i);
        const Polygon& polygon = chart.polygons[invert_cdf(shares, sampler.next_1d()).first];
        const auto outline = chart.outline(polygon);
        const Vector2 u = sampler.next_2d();
        const ChartPoint rim = outline[i % outline.size()].toward(outline[(i + 1) % outline.size()], u.x());
        const ChartPoint point = centroid(outline).toward(rim, 0.98f * std::sqrt(u.y()));
        if (test(side.perch(side.at(polygon, point), std::min(texel_size / 4, 0.05f)), i)) return true;
    }
    // A face that is pushed into a wall shows only along its rim.
    const std::vector<RimPoint> rim = rim_points(chart);
    const auto tried = std::min(rim.size(), static_cast<std::size_t>(most_points) / 4);
    for (std::uint32_t i = 0; i < tried; ++i) {
        const auto& [polygon, place, inward] = rim[i * rim.size() / tried];
        if (test(side.perch(side.at(*polygon, place), sliver_perch * texel_size), i)) return true;
    }
    return false;
}

}  // namespace

bool is_exposed(const Space& space, const Side& side, const Chart& chart, float texel_size) {
    BurialMemory burials(space);
    return holds_somewhere(side, chart, texel_size, 128, [&](const Vector3& point, std::uint32_t /*index*/) {
        return !burials.is_buried(point, burial_reach * texel_size);
    });
}

bool is_reached_by_light(const Space& space, const Side& side, const Chart& chart, float texel_size) {
    // A point that sees one where a long search has failed adds only a short one.
    constexpr int long_search = 128, short_search = 16;
    std::optional<Vector3> searched;
    return holds_somewhere(side, chart, texel_size, 32, [&](const Vector3& point, std::uint32_t index) {
        const bool is_known = searched && !space.blocked(point, *searched);
        if (!is_known) searched = point;
        return walks_find_light(
            space, point, {.steps = is_known ? short_search : long_search, .targets = space.lamps, .seed = index});
    });
}

}  // namespace libprobe::bake
