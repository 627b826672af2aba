#pragma once

#include "atlas/sharing.hpp"
#include "unwrap/packing.hpp"

namespace libprobe::bake {

/// For what has no place on a page yet.
inline constexpr std::uint32_t no_page = UINT32_MAX;

struct LaidChart {
    Chart chart;
    std::uint32_t part = 0;  ///< Which of the object's instances.
    bool is_back = false;
    float coarseness = 1;          ///< Its texels are this many times as wide as the object's.
    std::uint32_t page = no_page;  ///< In a loose layout.
    bool is_kept = false;          ///< It lies where the last bake had it. Only in a loose layout.

    static void transfer(auto& archive, auto& self) {
        archive(self.chart, self.part, self.is_back, self.coarseness, self.page);
    }
};

/// The lightmap coordinates of one object, or of several that share them.
struct Layout {
    std::vector<std::uint32_t> objects;
    std::vector<LaidChart> charts;

    /// What each object has a copy of. Without it the layout is loose: its one object's charts go wherever they fit.
    struct Tile {
        int width = 0, height = 0;  ///< Cells.
        Rectangle unit_square;      ///< Where, in its texels, the coordinates run from 0 to 1.

        static void transfer(auto& archive, auto& self) {
            auto &low = self.unit_square.min(), &high = self.unit_square.max();
            archive(self.width, self.height, low.x(), low.y(), high.x(), high.y());
        }
    };
    std::optional<Tile> tile;
    bool is_authored = false;  ///< Then the charts, one for each part, own the tile together.

    static void transfer(auto& archive, auto& self) { archive(self.objects, self.charts, self.tile, self.is_authored); }
};

/// Brings a chart from the texels of its object to its own, and adds it to `charts` in parts that fit a page of `side`
/// cells.
void lay_chart(Chart chart, const Piece::Label& label, const Gutter& gutter, int side, std::vector<LaidChart>& charts);

/// Objects that share their pieces get one layout, if it fits a page. `side` is that of a page, in cells.
[[nodiscard]] std::vector<Layout> make_layouts(const Objects& objects, std::span<const SharedPieces> shared,
                                               const Gutter& gutter, int side);

}  // namespace libprobe::bake
