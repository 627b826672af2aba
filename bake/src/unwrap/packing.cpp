#include "unwrap/packing.hpp"

#include <bit>
#include <map>
#include <numeric>

#include "schedule/stop_poll.hpp"
#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

/// Rows of bits, set where a cell is taken. They are added as they are needed.
class Occupancy {
public:
    explicit Occupancy(int width) : width_(width), words_(width / 64 + 1) {}

    void take(int row, int first, int end) {
        if (row >= rows()) bits_.resize(std::size_t{1} * words_ * (row + 1)), longest_gaps_.resize(row + 1, width_);
        for (int word = first / 64; word * 64 < end; ++word)
            bits_[std::size_t{1} * words_ * row + word] |= from_bit(first - word * 64) & ~from_bit(end - word * 64);
        longest_gaps_[row] = unknown;
    }

    /// The first cell from `from` on that is taken, or is not; the width if there is none.
    [[nodiscard]] int next(int row, int from, bool is_taken) const {
        if (row >= rows()) return is_taken ? width_ : from;
        const std::uint64_t* words = &bits_[std::size_t{1} * words_ * row];
        for (int word = from / 64; word < words_; ++word) {
            if (const std::uint64_t found = (is_taken ? words[word] : ~words[word]) & from_bit(from - word * 64))
                return std::min(width_, word * 64 + std::countr_zero(found));
        }
        return width_;
    }

    [[nodiscard]] int longest_gap(int row) {
        if (row >= rows()) return width_;
        int& longest = longest_gaps_[row];
        for (int first = 0, end = longest == unknown ? 0 : width_; end < width_;
             longest = std::max(longest, end - first))
            first = next(row, end, false), end = next(row, first, true);
        return longest;
    }

    [[nodiscard]] Footprint footprint() const {
        Footprint taken{width_, rows()};
        for (int row = 0; row < rows(); ++row) {
            for (int first = next(row, 0, true); first < width_; first = next(row, taken.runs.back().end, true))
                taken.runs.push_back({row, first, next(row, first, false)});
        }
        return taken;
    }

    /// The leftmost place for `footprint` with its first row at `y`.
    [[nodiscard]] std::optional<int> find(const Footprint& footprint, int y) {
        for (const auto& [row, first, end] : footprint.runs) {
            if (longest_gap(y + row) < end - first) return std::nullopt;
        }
        // Round and round the runs, each of which pushes it on to a gap of its own, until all are content.
        int x = 0;
        for (std::size_t i = 0, content = 0; content < footprint.runs.size();) {
            if (x + footprint.width > width_) return std::nullopt;
            const auto [row, first, end] = footprint.runs[i];
            if (const int taken = next(y + row, x + first, true); taken < x + end) {
                x = next(y + row, taken, false) - first;
                content = 0;
            } else {
                ++content;
                i = i + 1 < footprint.runs.size() ? i + 1 : 0;
            }
        }
        return x;
    }

private:
    static constexpr int unknown = -1;

    static std::uint64_t from_bit(int bit) {
        return bit <= 0 ? ~std::uint64_t{0} : bit < 64 ? ~std::uint64_t{0} << bit : 0;
    }
    [[nodiscard]] int rows() const { return static_cast<int>(longest_gaps_.size()); }

    int width_, words_;
    std::vector<std::uint64_t> bits_;
    std::vector<int> longest_gaps_;
};

/// (x, y) goes to (height - y, x).
Footprint quarter_turned(const Footprint& footprint) {
    if (footprint.cells() == std::int64_t{footprint.width} * footprint.height)
        return Footprint::rectangle(footprint.height, footprint.width);
    Occupancy turned(footprint.height);
    for (const auto& [row, first, end] : footprint.runs) {
        for (int x = first; x < end; ++x) turned.take(x, footprint.height - 1 - row, footprint.height - row);
    }
    Footprint result = turned.footprint();
    result.height = footprint.width;
    return result;
}

/// A footprint in each of its different turns, with the longest runs first, which rule a place out soonest.
std::vector<Footprint> turns_of(const Footprint& footprint) {
    const bool is_rectangle = footprint.cells() == std::int64_t{footprint.width} * footprint.height;
    std::vector<Footprint> turns{footprint};
    while (footprint.may_turn && turns.size() < (is_rectangle ? 2 : 4)) turns.push_back(quarter_turned(turns.back()));
    for (Footprint& turn : turns)
        std::ranges::sort(turn.runs, {}, [](const Footprint::Run& run) {
            return std::tuple(run.first - run.end, run.row, run.first);
        });
    return turns;
}

/// Sizes within about an eighth of each other are one class.
int size_class(int size) {
    const int shift = std::max(0, static_cast<int>(std::bit_width(static_cast<unsigned>(size))) - 4);
    return size >> shift << shift;
}

/// What is to be packed.
struct PackItems {
    explicit PackItems(std::span<const Footprint* const> footprints) : order(footprints.size()) {
        std::vector<std::int64_t> sizes;
        for (const Footprint* footprint : footprints) {
            const std::int64_t girth = footprint->width + footprint->height;
            turns.push_back(turns_of(*footprint));
            sizes.push_back(girth * girth + 4 * footprint->cells());
        }
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(-sizes[i], i); });
    }

    std::vector<std::vector<Footprint>> turns;
    std::vector<std::uint32_t> order;  ///< The largest first.
};

/// Puts each, in its order, where its top is lowest in the room that `taken` leaves.
Packing pack_into(const PackItems& all, const Footprint& taken) {
    const auto& [items, order] = all;
    const int width = taken.width, height = taken.height;
    Occupancy page(width);
    for (const auto& [row, first, end] : taken.runs) page.take(row, first, end);
    Packing packing{.berths = std::vector<std::optional<Berth>>(items.size())};
    // A page only fills, so a search starts where the last one for such a size ended.
    std::map<std::pair<int, int>, int> first_rows;
    for (const std::uint32_t item : order) {
        poll_stop();
        std::optional<Berth>& best = packing.berths[item];
        int top = height + 1;
        for (int turns = 0; const Footprint& turned : items[item]) {
            int& y = first_rows[{size_class(turned.width), size_class(turned.height)}];
            for (; y + turned.height < top && turned.width <= width; ++y) {
                if (const auto x = page.find(turned, y)) {
                    best = Berth{*x, y, turns};
                    top = y + turned.height;
                    break;
                }
            }
            ++turns;
        }
        if (!best) continue;
        const Footprint& turned = items[item][best->turns];
        for (const auto& [row, first, end] : turned.runs) page.take(best->y + row, best->x + first, best->x + end);
        packing.width = std::max(packing.width, best->x + turned.width);
        packing.height = std::max(packing.height, top);
    }
    return packing;
}

constexpr float footprint_rounding = 0.005f;  ///< Texels. An edge on the centre of one does not claim the next cell.

}  // namespace

Footprint Footprint::rectangle(int width, int height) {
    Footprint footprint{width, height};
    for (int row = 0; row < height; ++row) footprint.runs.push_back({row, 0, width});
    return footprint;
}

Footprint Footprint::of(const Chart& chart, const Gutter& gutter) {
    const float inset = gutter.inset(), margin = gutter.margin - footprint_rounding;
    const auto cell = static_cast<float>(gutter.cell);
    const int width = cell_of(chart.bounds().max().x() + inset + margin, cell) + 1;
    Occupancy cells(width);
    std::vector<ChartPoint> moved;
    for (const Polygon& polygon : chart.polygons) {
        moved.clear();
        for (const ChartPoint& corner : chart.outline(polygon))
            moved.push_back({.x = corner.x + inset, .y = corner.y + inset});
        for_each_span(moved, margin, cell,
                      [&](int row, int first, int last) { cells.take(row, first, std::min(width, last + 1)); });
    }
    return cells.footprint();
}

void Footprint::add(const Chart& chart, const Gutter& gutter) {
    for (const Polygon& polygon : chart.polygons) {
        for_each_span(chart.outline(polygon), gutter.margin - footprint_rounding, static_cast<float>(gutter.cell),
                      [&](int row, int first, int last) {
                          runs.push_back({std::max(0, row), std::max(0, first), std::min(width, last + 1)});
                      });
    }
}

std::int64_t Footprint::cells() const {
    std::int64_t count = 0;
    for (const Run& run : runs) count += run.end - run.first;
    return count;
}

void move_to_berth(Chart& chart, const Footprint& footprint, const Berth& berth, const Gutter& gutter) {
    chart.transform([&](Vector2 point) -> Vector2 {
        point.array() += gutter.inset();
        for (int turn = 0; turn < berth.turns; ++turn)
            point = Vector2(gutter.cell * (turn % 2 == 0 ? footprint.height : footprint.width) - point.y(), point.x());
        return point + Vector2(berth.x * gutter.cell, berth.y * gutter.cell);
    });
}

Packing pack_around(std::span<const Footprint* const> footprints, const Footprint& taken) {
    return pack_into(PackItems(footprints), taken);
}

Packing pack(std::span<const Footprint* const> footprints, int side) {
    const PackItems items(footprints);
    double cells = 0;
    int narrowest = 1;
    for (const Footprint* footprint : footprints) {
        cells += static_cast<double>(footprint->cells());
        narrowest =
            std::max(narrowest, footprint->may_turn ? std::min(footprint->width, footprint->height) : footprint->width);
    }

    // The fewer the items, the more the width matters, and the less a try costs.
    const int tries = std::clamp(4000 / static_cast<int>(footprints.size() + 1), 1, 8);
    const auto waste = [](const Packing& packing) {
        return std::pair(std::ranges::count_if(packing.berths, [](const auto& berth) { return !berth; }),
                         std::int64_t{packing.width + 1} * (packing.height + 1));
    };
    std::optional<Packing> best;
    double width = std::max<double>(narrowest, std::sqrt(cells) * (tries > 2 ? 0.95 : 1.05));
    for (int i = 0; i < tries || waste(*best).first > 0; ++i, width = 1.08 * width + 1) {
        Packing packing = pack_into(items, {static_cast<int>(std::min<double>(width, side)), side});
        if (!best || waste(packing) < waste(*best)) best = std::move(packing);
        if (width >= side) break;
    }
    return std::move(*best);
}

}  // namespace libprobe::bake
