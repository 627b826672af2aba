#pragma once

#include "atlas/sharing.hpp"
#include "unwrap/packing.hpp"

namespace libprobe::bake {

struct LaidChart {
    Chart chart;
    std::uint32_t part = 0;  ///< Which of the object's instances.
    bool is_back = false;
    bool is_coarse = false;
    std::uint32_t page = 0;  ///< In a loose layout.
};

/// The lightmap coordinates of one object, or of several that share them.
struct Layout {
    std::vector<std::uint32_t> objects;
    std::vector<LaidChart> charts;

    /// What each object has a copy of. Without it the layout is loose: its one object's charts go wherever they fit.
    struct Tile {
        int width = 0, height = 0;  ///< Cells.
        Rectangle unit_square;      ///< Where, in its texels, the coordinates run from 0 to 1.
    };
    std::optional<Tile> tile;
    bool is_authored = false;  ///< Then the charts, one for each part, own the tile together.
};

/// Objects that share their pieces get one layout, if it fits a page. `side` is that of a page, in cells.
[[nodiscard]] std::vector<Layout> make_layouts(const Objects& objects, std::span<const SharedPieces> shared,
                                               const Gutter& gutter, int side);

}  // namespace libprobe::bake
