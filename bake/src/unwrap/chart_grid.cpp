#include "unwrap/chart_grid.hpp"

#include <numeric>

#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

/// Whether an edge of `outline` has all of `points` outside it, or less than `depth` inside.
bool keeps_out(std::span<const ChartPoint> outline, std::span<const ChartPoint> points, float depth) {
    Vector2 from = outline.back().flat();
    for (const ChartPoint& corner : outline) {
        const Vector2 edge = corner.flat() - from;
        const float limit = depth * edge.norm();
        if (std::ranges::all_of(points, [&](const ChartPoint& p) { return cross(edge, p.flat() - from) < limit; }))
            return true;
        from = corner.flat();
    }
    return false;
}

}  // namespace

ChartGrid::ChartGrid(const Chart& chart) : chart_(chart) {
    const Rectangle box = chart.bounds();
    const float reach = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).maxCoeff();
    const auto polygons = static_cast<float>(chart.polygons.size());
    rounding_ = 1e-4f + 1e-6f * reach;
    cell_ = std::max({std::sqrt(box.volume() / polygons), box.sizes().maxCoeff() / polygons, rounding_});
    first_ = (box.min() / cell_).array().floor().cast<int>();
    counts_ = (box.max() / cell_).array().floor().cast<int>() - first_ + 1;

    const auto for_each_entry = [&](const auto& visit) {
        for (std::uint32_t i = 0; i < chart.polygons.size(); ++i) {
            for_each_span(chart.outline(chart.polygons[i]), 0, cell_, [&](int row, int first, int last) {
                for (int column = first; column <= last; ++column) visit(index(column, row), i);
            });
        }
    };
    starts_.resize(counts_.prod() + 1);
    for_each_entry([&](std::size_t cell, std::uint32_t /*polygon*/) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for_each_entry([&](std::size_t cell, std::uint32_t polygon) { members_[--starts_[cell]] = polygon; });
}

std::size_t ChartGrid::index(int column, int row) const {
    const Eigen::Array2i at = (Eigen::Array2i(column, row) - first_).max(0).min(counts_ - 1);
    return static_cast<std::size_t>(at.y()) * counts_.x() + at.x();
}

const Polygon* ChartGrid::polygon_at(const Vector2& point) const {
    const std::array points{ChartPoint{.x = point.x(), .y = point.y()}};
    for (const std::uint32_t i : members(index(cell_of(point.x(), cell_), cell_of(point.y(), cell_)))) {
        const auto outline = chart_.outline(chart_.polygons[i]);
        if (!keeps_out(outline, points, 0) && signed_area(outline) > 0) return &chart_.polygons[i];
    }
    return nullptr;
}

bool ChartGrid::is_overlapped(const Polygon& polygon) const {
    const auto outline = chart_.outline(polygon);
    const auto overlaps = [&](std::uint32_t i) {
        const auto other = chart_.outline(chart_.polygons[i]);
        return chart_.polygons[i].triangle != polygon.triangle && !keeps_out(outline, other, rounding_) &&
               !keeps_out(other, outline, rounding_) && signed_area(other) > 0;
    };
    bool found = false;
    for_each_span(outline, 0, cell_, [&](int row, int first, int last) {
        for (int column = first; column <= last && !found; ++column)
            found = std::ranges::any_of(members(index(column, row)), overlaps);
    });
    return found && signed_area(outline) > 0;
}

}  // namespace libprobe::bake
