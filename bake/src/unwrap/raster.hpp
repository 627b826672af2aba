#pragma once

// Which cells of a square lattice a convex polygon touches. Cell (i, j) runs from `cell` times (i, j).

#include <tuple>

#include "unwrap/chart.hpp"

namespace libprobe::bake {

inline int cell_of(float coordinate, float cell) {
    return static_cast<int>(std::floor(coordinate / cell));
}

/// Calls `visit(row, first, last)` for the cells, from `first` to `last`, that lie within `margin` of the outline along
/// both axes.
template <class Visit>
void for_each_span(std::span<const ChartPoint> outline, float margin, float cell, const Visit& visit) {
    const auto [bottom, top] = std::ranges::minmax(outline, {}, &ChartPoint::y);
    for (int row = cell_of(bottom.y - margin, cell); row <= cell_of(top.y + margin, cell); ++row) {
        const float low = row * cell - margin, high = (row + 1) * cell + margin;
        float left = infinity, right = -infinity;
        for (const ChartPoint* before = &outline.back(); const ChartPoint& corner : outline) {
            const ChartPoint& other = *std::exchange(before, &corner);
            if (std::max(corner.y, other.y) < low || std::min(corner.y, other.y) > high) continue;
            for (const auto& [from, to] : {std::tie(corner, other), std::tie(other, corner)}) {
                const float y = std::clamp(from.y, low, high);
                const float x = y == from.y ? from.x : from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                left = std::min(left, x), right = std::max(right, x);
            }
        }
        if (left <= right) visit(row, cell_of(left - margin, cell), cell_of(right + margin, cell));
    }
}

/// Cuts polygons into their parts in each cell.
class Dicer {
public:
    explicit Dicer(float cell) : cell_(cell) {}

    /// Calls `visit(column, row, part)` for the rows from `first_row` to before `end_row`.
    template <class Visit>
    void dice(std::span<const ChartPoint> outline, int first_row, int end_row, const Visit& visit) {
        slice(outline, 1, first_row, end_row, [&](int row, std::span<const ChartPoint> strip) {
            slice(strip, 0, INT32_MIN, INT32_MAX,
                  [&](int column, std::span<const ChartPoint> part) { visit(column, row, part); });
        });
    }

private:
    template <class Visit>
    void slice(std::span<const ChartPoint> outline, int axis, int first, int end, const Visit& visit) {
        const auto along = [axis](const ChartPoint& corner) { return axis == 0 ? corner.x : corner.y; };
        const auto [least, most] = std::ranges::minmax(outline, {}, along);
        const int low = cell_of(along(least), cell_), high = cell_of(along(most), cell_);
        if (high < first || low >= end) return;
        if (low == high) return visit(low, outline);

        auto& [rest, part, beyond] = scratch_[axis];
        rest.assign(outline.begin(), outline.end());
        for (int i = low < first ? first - 1 : low; i < end && !rest.empty(); ++i) {
            heights_.clear();
            for (const ChartPoint& corner : rest) heights_.push_back(along(corner) - (i + 1) * cell_);
            split_outline(rest, heights_, part, beyond);
            rest.swap(beyond);
            if (i >= first && !part.empty()) visit(i, part);
        }
    }

    float cell_;
    std::array<std::array<std::vector<ChartPoint>, 3>, 2> scratch_;
    std::vector<float> heights_;
};

}  // namespace libprobe::bake
