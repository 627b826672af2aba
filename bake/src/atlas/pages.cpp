#include "atlas/pages.hpp"

#include <deque>

#include "io/fail.hpp"
#include "io/limits.hpp"

namespace libprobe::bake {
namespace {

struct PageItem {
    const Footprint* footprint;
    std::uint32_t object;
    LaidChart* chart;  ///< Null for the object's tile.
};

/// Takes the items for one page from the front. It stops between objects where it can, since one that lies on two
/// pages costs a draw more.
std::vector<PageItem> take_page(std::deque<PageItem>& waiting, int side) {
    const double room = 0.92 * side * side;
    std::size_t count = 0, whole_objects = 0;
    for (double cells = 0; count < waiting.size(); ++count) {
        if (count > 0 && waiting[count].object != waiting[count - 1].object && cells > 0.8 * room)
            whole_objects = count;
        cells += static_cast<double>(waiting[count].footprint->cells());
        if (cells > room && count > 0) break;
    }
    if (count < waiting.size() && whole_objects > 0) count = whole_objects;
    const auto end = waiting.begin() + static_cast<std::ptrdiff_t>(count);
    std::vector<PageItem> taken(waiting.begin(), end);
    waiting.erase(waiting.begin(), end);
    return taken;
}

}  // namespace

void check_page_count(double pages) {
    if (pages <= limits::lightmap_pages) return;
    fail("the lightmaps need more than the limit of {} pages. Raise lightmaps.max_size or lightmaps.texel_size.",
         limits::lightmap_pages);
}

void fill_pages(Atlas& atlas, int side) {
    const Gutter& gutter = atlas.gutter;
    std::deque<Footprint> footprints;
    std::deque<PageItem> waiting;
    double cells = 0;
    const auto add = [&](const PageItem& item) {
        waiting.push_back(item);
        check_texel_count((cells += static_cast<double>(item.footprint->cells())) * gutter.cell * gutter.cell);
    };
    for (Layout& layout : atlas.layouts) {
        if (layout.tile) {
            footprints.emplace_back(Footprint::rectangle(layout.tile->width, layout.tile->height)).may_turn = false;
            for (const std::uint32_t object : layout.objects) add({&footprints.back(), object, nullptr});
        } else {
            for (LaidChart& laid : layout.charts)
                add({&footprints.emplace_back(Footprint::of(laid.chart, gutter)), layout.objects[0], &laid});
        }
    }

    atlas.tile_places.resize(atlas.objects.size());
    while (!waiting.empty()) {
        const auto page = static_cast<std::uint32_t>(atlas.pages.size());
        check_page_count(page + 1);
        const std::vector<PageItem> items = take_page(waiting, side);
        std::vector<const Footprint*> shapes(items.size());
        std::ranges::transform(items, shapes.begin(), &PageItem::footprint);
        const Packing packing = pack(shapes, side);
        for (std::size_t i = items.size(); i-- > 0;) {
            const auto& [footprint, object, chart] = items[i];
            const std::optional<Berth>& berth = packing.berths[i];
            if (!berth) {
                waiting.push_front(items[i]);
            } else if (chart != nullptr) {
                move_to_berth(chart->chart, *footprint, *berth, gutter);
                chart->page = page;
            } else {
                atlas.tile_places[object] = {page, Vector2(berth->x * gutter.cell, berth->y * gutter.cell)};
            }
        }
        const auto texels = [&, step = page_step(gutter)](int used) {
            return static_cast<std::uint32_t>((used * gutter.cell + step - 1) / step * step);
        };
        atlas.pages.push_back({texels(packing.width), texels(packing.height)});
        check_texel_count(atlas.texels());
    }
}

}  // namespace libprobe::bake
