#pragma once

#include <span>
#include <vector>

#include "libprobe/grid.hpp"
#include "libprobe/sh.hpp"

namespace libprobe::bench {

/// What an engine would write for itself: 12 floats a probe, and trilinear interpolation. It has at least two probes
/// along each axis.
struct TextbookGrid {
    Grid grid;
    std::vector<std::array<float, 12>> probes;

    void sample(std::span<const Vec3> positions, std::span<RadianceSh> light) const;
};

}  // namespace libprobe::bench
