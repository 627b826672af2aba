#pragma once

#include <vector>

#include "core/cubemap.hpp"
#include "reflections/texel_sums.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

class CubeDenoiser;

/// The light that falls on what a cubemap shows, at a fraction of its size. Light changes far more slowly than
/// textures do, so the full size then needs rays only for those, and for the edges of shadows.
class CoarseLighting {
public:
    /// Each texel of `grid` covers `scale` x `scale` of the full size.
    CoarseLighting(CubeGrid grid, int scale) : grid_(grid), scale_(scale) {}

    /// From a capture of `grid` whose stages have run.
    [[nodiscard]] Stages stages(const std::vector<ViewSums>& views, const CubeDenoiser& denoiser);

    // These take a texel of the full size, and give light over the albedo.

    /// Whether the direct light or the surface changes too quickly there for direct() to hold.
    [[nodiscard]] bool is_uneven(const CubeTexel& texel) const {
        return is_uneven_[grid_.index({texel.face, texel.x / scale_, texel.y / scale_})] != 0;
    }
    [[nodiscard]] Rgb direct(const CubeTexel& texel) const;
    /// From the nearby texels that show the same surface.
    [[nodiscard]] Rgb indirect(const CubeTexel& texel, const TexelSurface& surface) const;

private:
    struct Texel {
        Rgb direct, indirect;
        TexelSurface surface;
        float flatness = 0;  ///< 1 if all its rays met one plane.
        float spread = 0;    ///< The standard deviation of their direct light.
    };

    [[nodiscard]] bool find_uneven(const CubeTexel& texel) const;

    CubeGrid grid_;
    int scale_;
    std::vector<Texel> texels_;
    std::vector<std::uint8_t> is_uneven_;
    Rgb unseen_;  ///< The mean indirect light, for a wire that is all alone before the sky.
};

}  // namespace libprobe::bake
