#include "lightmaps/canvas.hpp"

#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

/// Calls `visit(neighbour, weight)` for those of the eight that have the same owner.
template <class Visit>
void for_each_fellow(const Canvas& canvas, int texel, const Visit& visit) {
    constexpr float diagonal_weight = 0.05f;  // So that a straight edge is carried on as it is.
    const int column = texel % canvas.width, row = texel / canvas.width;
    for (int y = std::max(0, row - 1); y < std::min(canvas.height, row + 2); ++y) {
        for (int x = std::max(0, column - 1); x < std::min(canvas.width, column + 2); ++x) {
            if (canvas.owners[canvas.index(x, y)] == canvas.owners[texel])
                visit(canvas.index(x, y), x == column || y == row ? 1 : diagonal_weight);
        }
    }
}

}  // namespace

std::vector<Canvas> blank_canvases(const Atlas& atlas, std::span<const std::vector<std::uint32_t>> owners, int values) {
    std::vector<Canvas> canvases;
    for (const auto& [width, height] : atlas.pages) {
        const std::size_t texels = std::size_t{width} * height;
        canvases.push_back({static_cast<int>(width), static_cast<int>(height),
                            Eigen::ArrayXXf::Zero(values, static_cast<Eigen::Index>(texels)), owners[canvases.size()],
                            std::vector<bool>(texels)});
    }
    return canvases;
}

std::vector<std::vector<std::uint32_t>> find_owners(const Atlas& atlas) {
    std::vector<std::vector<std::uint32_t>> owners;
    owners.reserve(atlas.pages.size());
    for (const auto& [width, height] : atlas.pages) owners.emplace_back(std::size_t{width} * height, Canvas::no_owner);
    // A little less than was packed, since coordinates have been rounded since.
    const float margin = atlas.gutter.margin - 0.02f;
    const int cell = atlas.gutter.cell;
    for (const PlacedChart& placed : atlas.charts) {
        const std::size_t width = atlas.pages[placed.page][0];
        const Eigen::Vector2i offset = placed.offset.cast<int>();
        for (const Polygon& polygon : placed.chart->polygons) {
            for_each_span(placed.chart->outline(polygon), margin, static_cast<float>(cell),
                          [&](int row, int first, int last) {
                              for (int y = offset.y() + row * cell; y < offset.y() + (row + 1) * cell; ++y)
                                  std::fill_n(&owners[placed.page][y * width + (offset.x() + first * cell)],
                                              (last + 1 - first) * cell, placed.owner);
                          });
        }
    }
    return owners;
}

void fill_gutters(Canvas& canvas) {
    std::vector<int> ring, next;
    std::vector<bool> is_reached = canvas.is_known;
    for (int texel = 0; texel < canvas.width * canvas.height; ++texel) {
        if (canvas.is_known[texel]) ring.push_back(texel);
    }
    for (; !ring.empty(); ring.swap(next), next.clear()) {
        for (const int texel : ring) {
            for_each_fellow(canvas, texel, [&](int other, float /*weight*/) {
                if (!is_reached[other]) is_reached[other] = true, next.push_back(other);
            });
        }
        for (const int texel : next) {
            if (canvas.keeps(texel)) {
                for_each_fellow(canvas, texel, [&](int other, float /*weight*/) {
                    if (canvas.is_known[other] && !canvas.is_kept[other]) canvas.is_kept[texel] = false;
                });
                if (canvas.is_kept[texel]) continue;
            }
            canvas.values.col(texel).setZero();
            float total = 0;
            for_each_fellow(canvas, texel, [&](int other, float weight) {
                if (canvas.is_known[other])
                    canvas.values.col(texel) += weight * canvas.values.col(other), total += weight;
            });
            canvas.values.col(texel) /= total;
        }
        for (const int texel : next) canvas.is_known[texel] = true;
    }
}

Canvas halved(const Canvas& canvas) {
    Canvas half{canvas.width / 2, canvas.height / 2,
                Eigen::ArrayXXf::Zero(canvas.values.rows(), canvas.values.cols() / 4)};
    for (int y = 0; y < canvas.height; ++y) {
        for (int x = 0; x < canvas.width; ++x)
            half.values.col(half.index(x / 2, y / 2)) += canvas.values.col(canvas.index(x, y)) / 4;
    }
    return half;
}

}  // namespace libprobe::bake
