#pragma once

// Each layer of the atlas holds one face of every cubemap. A probe's tile has level 0 on the left, and the other levels
// one below the other on its right. A border of one texel from the neighbouring faces surrounds each level, so that
// plain bilinear filtering is seamless.

#include <cstdint>
#include <vector>

#include "core/baked_level.hpp"

namespace libprobe::runtime {

struct AtlasPoint {
    std::uint32_t x = 0, y = 0;
};

struct AtlasLayout {
    AtlasPoint size{1, 1};
    std::vector<AtlasPoint> tiles;  ///< The first texel of each probe's tile.
};

[[nodiscard]] AtlasLayout lay_out_atlas(const BakedLevel& level);

}  // namespace libprobe::runtime
