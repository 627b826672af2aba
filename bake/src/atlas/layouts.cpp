#include "atlas/layouts.hpp"

namespace libprobe::bake {
namespace {

/// Packs the charts into a tile, if they fit a page.
void make_tile(Layout& layout, const Gutter& gutter, int side) {
    std::vector<Footprint> footprints;
    std::vector<const Footprint*> items;
    footprints.reserve(layout.charts.size());
    items.reserve(layout.charts.size());
    for (const LaidChart& laid : layout.charts)
        items.push_back(&footprints.emplace_back(Footprint::of(laid.chart, gutter)));
    const Packing packing = pack(items, side);
    if (!std::ranges::all_of(packing.berths, [](const auto& berth) { return berth.has_value(); })) return;
    for (std::size_t i = 0; i < footprints.size(); ++i)
        move_to_berth(layout.charts[i].chart, footprints[i], packing.berths[i].value_or(Berth{}), gutter);
    layout.tile = {packing.width, packing.height,
                   Rectangle(Vector2::Zero(), Vector2(packing.width * gutter.cell, packing.height * gutter.cell))};
}

}  // namespace

void lay_chart(Chart chart, const Piece::Label& label, const Gutter& gutter, int side, std::vector<LaidChart>& charts) {
    const float largest = std::floor(static_cast<float>(side * gutter.cell) - gutter.inset() - gutter.margin);
    chart.transform([&](const Vector2& point) -> Vector2 { return point / label.coarseness; });
    for (std::vector<Chart> pending{std::move(chart)}; !pending.empty();) {
        Chart part = std::move(pending.back());
        pending.pop_back();
        if (part.polygons.empty()) continue;
        straighten(part);
        if (part.bounds().max().maxCoeff() > largest) {
            std::ranges::move(halve_chart(part), std::back_inserter(pending));
            continue;
        }
        snap_to_texels(part);
        charts.push_back({std::move(part), label.part, label.is_back != 0, label.coarseness});
    }
}

std::vector<Layout> make_layouts(const Objects& objects, std::span<const SharedPieces> shared, const Gutter& gutter,
                                 int side) {
    std::vector<Layout> layouts;
    for (const SharedPieces& sharers : shared) {
        Layout layout{sharers.objects};
        for (const Piece& piece : sharers.pieces)
            lay_chart(piece.chart(objects), piece.label, gutter, side, layout.charts);
        if (sharers.objects.size() > 1) make_tile(layout, gutter, side);
        if (layout.tile) {
            layouts.push_back(std::move(layout));
            continue;
        }
        for (const std::uint32_t object : sharers.objects) layouts.push_back({{object}, layout.charts});
    }
    return layouts;
}

}  // namespace libprobe::bake
