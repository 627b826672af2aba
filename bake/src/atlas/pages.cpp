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

void put(const PageItem& item, const Berth& berth, std::uint32_t page, Atlas& atlas) {
    if (item.chart == nullptr) {
        atlas.tile_places[item.object] = {page, Vector2(berth.x * atlas.gutter.cell, berth.y * atlas.gutter.cell)};
        return;
    }
    move_to_berth(item.chart->chart, *item.footprint, berth, atlas.gutter);
    item.chart->page = page;
}

/// For each page, the cells that have been given out.
std::vector<Footprint> taken_cells(const Atlas& atlas) {
    const int cell = atlas.gutter.cell;
    std::vector<Footprint> pages;
    pages.reserve(atlas.pages.size());
    for (const auto& [width, height] : atlas.pages)
        pages.push_back({static_cast<int>(width) / cell, static_cast<int>(height) / cell});
    for (const Layout& layout : atlas.layouts) {
        for (const LaidChart& laid : layout.charts) {
            if (!layout.tile && laid.page != no_page) pages[laid.page].add(laid.chart, atlas.gutter);
        }
        for (const std::uint32_t object : layout.objects) {
            const Atlas::TilePlace& place = atlas.tile_places[object];
            const Eigen::Vector2i corner = place.offset.cast<int>() / cell;
            for (int row = 0; layout.tile && place.page != no_page && row < layout.tile->height; ++row)
                pages[place.page].runs.push_back({corner.y() + row, corner.x(), corner.x() + layout.tile->width});
        }
    }
    return pages;
}

/// An object goes on a page as a whole, unless the room that it would leave unused is much of the page.
void fill_free_room(std::deque<PageItem>& waiting, Atlas& atlas) {
    constexpr int notable_parts = 8;
    const std::vector<Footprint> taken = taken_cells(atlas);
    for (std::uint32_t page = 0; page < taken.size() && !waiting.empty(); ++page) {
        const std::deque<PageItem> items = std::exchange(waiting, {});
        std::vector<const Footprint*> shapes(items.size());
        std::ranges::transform(items, shapes.begin(), &PageItem::footprint);
        const Packing packing = pack_around(shapes, taken[page]);
        std::vector<std::int64_t> fitted_cells(atlas.objects.size());
        std::vector<bool> is_parted(atlas.objects.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (packing.berths[i]) fitted_cells[items[i].object] += shapes[i]->cells();
            if (!packing.berths[i]) is_parted[items[i].object] = true;
        }
        for (std::size_t i = 0; i < items.size(); ++i) {
            const std::uint32_t object = items[i].object;
            const bool stays =
                !is_parted[object] || notable_parts * fitted_cells[object] > taken[page].width * taken[page].height;
            packing.berths[i] && stays ? put(items[i], *packing.berths[i], page, atlas) : waiting.push_back(items[i]);
        }
    }
}

/// A page that a rebake adds has room for the next edits too, or each would add one.
void leave_room(Atlas& atlas) {
    constexpr double least_share = 1.0 / 16;
    auto& [width, height] = atlas.pages.back();
    const int step = page_step(atlas.gutter);
    const double side = std::sqrt(std::max(2.0 * width * height, least_share * atlas.texels()));
    const auto wanted =
        static_cast<std::uint32_t>(std::min(atlas.side * atlas.gutter.cell, static_cast<int>(side) / step * step));
    width = std::max(width, wanted), height = std::max(height, wanted);
}

}  // namespace

void check_page_count(double pages) {
    if (pages <= limits::lightmap_pages) return;
    fail("the lightmaps need more than the limit of {} pages. Raise lightmaps.max_size or lightmaps.texel_size.",
         limits::lightmap_pages);
}

void fill_pages(Atlas& atlas) {
    const int side = atlas.side;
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
            for (const std::uint32_t object : layout.objects) {
                if (atlas.tile_places[object].page == no_page) add({&footprints.back(), object, nullptr});
            }
        } else {
            for (LaidChart& laid : layout.charts) {
                if (laid.page == no_page)
                    add({&footprints.emplace_back(Footprint::of(laid.chart, gutter)), layout.objects[0], &laid});
            }
        }
    }

    const std::size_t old_pages = atlas.pages.size();
    if (old_pages > 0 && !waiting.empty()) fill_free_room(waiting, atlas);
    while (!waiting.empty()) {
        const auto page = static_cast<std::uint32_t>(atlas.pages.size());
        check_page_count(page + 1);
        const std::vector<PageItem> items = take_page(waiting, side);
        std::vector<const Footprint*> shapes(items.size());
        std::ranges::transform(items, shapes.begin(), &PageItem::footprint);
        const Packing packing = pack(shapes, side);
        for (std::size_t i = items.size(); i-- > 0;)
            packing.berths[i] ? put(items[i], *packing.berths[i], page, atlas) : waiting.push_front(items[i]);
        const auto texels = [&, step = page_step(gutter)](int used) {
            return static_cast<std::uint32_t>((used * gutter.cell + step - 1) / step * step);
        };
        atlas.pages.push_back({texels(packing.width), texels(packing.height)});
        if (old_pages > 0 && waiting.empty()) leave_room(atlas);
        check_texel_count(atlas.texels());
    }
}

}  // namespace libprobe::bake
