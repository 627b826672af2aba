#pragma once

#include "atlas/atlas.hpp"

namespace libprobe::bake {

/// A page, in floats.
struct Canvas {
    static constexpr std::uint32_t no_owner = UINT32_MAX;

    int width = 0, height = 0;
    /// A column for each texel: the irradiance, and then the three slopes of a directional bake.
    Eigen::ArrayXXf values;
    std::vector<std::uint32_t> owners;  ///< By PlacedChart::owner.
    std::vector<bool> is_known;

    [[nodiscard]] int index(int x, int y) const { return y * width + x; }
    [[nodiscard]] Color lux(int texel) const { return values.col(texel).head<3>(); }
};

/// Of `values` zeros for each texel, with the owners set.
[[nodiscard]] std::vector<Canvas> blank_canvases(const Atlas& atlas, int values);

/// Fills the gutters, and all else that a chart owns, from its known texels outward.
void fill_gutters(Canvas& canvas);

/// The next mip level. It has no owners.
[[nodiscard]] Canvas halved(const Canvas& canvas);

}  // namespace libprobe::bake
