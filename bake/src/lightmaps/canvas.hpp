#pragma once

#include "atlas/atlas.hpp"

namespace libprobe::bake {

/// A page, in floats.
struct Canvas {
    static constexpr std::uint32_t no_owner = UINT32_MAX;

    int width = 0, height = 0;
    /// A column for each texel: the irradiance, and then the three slopes of a directional bake.
    Eigen::ArrayXXf values;
    std::span<const std::uint32_t> owners;  ///< By PlacedChart::owner.
    std::vector<bool> is_known;
    std::vector<bool> is_kept;  ///< Empty, or whether each has its value from the last bake.

    [[nodiscard]] bool keeps(int texel) const { return !is_kept.empty() && is_kept[texel]; }
    [[nodiscard]] int index(int x, int y) const { return y * width + x; }
    [[nodiscard]] Color lux(int texel) const { return values.col(texel).head<3>(); }
};

/// For each page, the PlacedChart::owner of each texel.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> find_owners(const Atlas& atlas);

/// Of `values` zeros for each texel.
[[nodiscard]] std::vector<Canvas> blank_canvases(const Atlas& atlas, std::span<const std::vector<std::uint32_t>> owners,
                                                 int values);

/// Fills the gutters, and all else that a chart owns, from its known texels outward. One that is kept stays so if all
/// that it would be filled from is.
void fill_gutters(Canvas& canvas);

/// The next mip level. It has no owners.
[[nodiscard]] Canvas halved(const Canvas& canvas);

}  // namespace libprobe::bake
