#pragma once

#include "lightmaps/canvas.hpp"

namespace libprobe::bake {

/// A point where a smooth surface goes on in another chart, of the same object or of another.
struct Seam {
    struct End {
        std::uint32_t page;
        float x, y;  ///< Texels.
    };
    std::array<End, 2> ends;
};

/// Those of `charts` whose texels `canvases` do not keep.
[[nodiscard]] std::vector<Seam> find_seams(const Space& space, const Atlas& atlas,
                                           std::span<const std::uint32_t> charts, std::span<const Canvas> canvases,
                                           Scheduler& scheduler);

/// Changes the texels as little as it can so that a linear read gives the same light at both ends of each seam.
/// The gutters give way before the `is_baked` texels do, and kept ones not at all.
void stitch(std::span<const Seam> seams, std::span<const std::vector<bool>> is_baked, std::span<Canvas> canvases);

}  // namespace libprobe::bake
