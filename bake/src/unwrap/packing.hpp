#pragma once

#include <optional>

#include "unwrap/chart.hpp"

namespace libprobe::bake {

/// How far charts keep apart. Each owns all the cells within `margin` of it, so no read within that meets another.
struct Gutter {
    int cell = 1;         ///< Texels along the edge of a cell.
    float margin = 1.5f;  ///< Texels. A bicubic read reaches 2 to a texel's centre, and so 1.5 to its edge.

    /// From the edge of a chart's footprint to the chart, which thus starts at the centre of a texel.
    [[nodiscard]] float inset() const { return std::ceil(margin - 0.5f) + 0.5f; }
};

/// The cells that something takes up.
struct Footprint {
    struct Run {
        int row, first, end;
    };

    int width = 0, height = 0;
    std::vector<Run> runs;
    bool may_turn = true;

    [[nodiscard]] static Footprint rectangle(int width, int height);
    /// Of a straightened chart, once it is moved by the inset.
    [[nodiscard]] static Footprint of(const Chart& chart, const Gutter& gutter);
    /// Adds runs for a chart that is in its place.
    void add(const Chart& chart, const Gutter& gutter);
    [[nodiscard]] std::int64_t cells() const;
};

struct Berth {
    int x = 0, y = 0;  ///< Cells.
    int turns = 0;     ///< Quarters.
};

/// Moves a straightened chart to where its footprint was put.
void move_to_berth(Chart& chart, const Footprint& footprint, const Berth& berth, const Gutter& gutter);

struct Packing {
    int width = 0, height = 0;                 ///< Cells that are used.
    std::vector<std::optional<Berth>> berths;  ///< Unset for what did not fit.
};

/// Into as small a rectangle as it finds, of at most `side` x `side`.
[[nodiscard]] Packing pack(std::span<const Footprint* const> footprints, int side);
/// Into the room that is left in a rectangle of the size of `taken`, whose runs may overlap.
[[nodiscard]] Packing pack_around(std::span<const Footprint* const> footprints, const Footprint& taken);

}  // namespace libprobe::bake
