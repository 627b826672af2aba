#pragma once

#include <optional>

#include "unwrap/chart.hpp"

namespace libprobe::bake {

/// Finds the polygons of a chart by place. They run from +x to +y.
class ChartGrid {
public:
    /// Keeps a reference to `chart`.
    explicit ChartGrid(const Chart& chart);

    [[nodiscard]] const Polygon* polygon_at(const Vector2& point) const;
    /// Whether a polygon of another triangle reaches into this one by more than rounding.
    [[nodiscard]] bool is_overlapped(const Polygon& polygon) const;

private:
    [[nodiscard]] std::size_t index(int column, int row) const;
    [[nodiscard]] std::span<const std::uint32_t> members(std::size_t cell) const {
        return std::span(members_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell]);
    }

    const Chart& chart_;
    float cell_, rounding_;
    Eigen::Array2i first_, counts_;
    std::vector<std::uint32_t> starts_, members_;
};

}  // namespace libprobe::bake
