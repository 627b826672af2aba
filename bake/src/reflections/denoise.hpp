#pragma once

#include <optional>
#include <vector>

#include "core/cubemap.hpp"
#include "reflections/coarse_lighting.hpp"
#include "reflections/stage_names.hpp"
#include "reflections/texel_sums.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

/// Smooths the lighting of a traced cubemap with an edge-avoiding a-trous wavelet, guided by normals, positions and
/// variance (Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017). Emission and textures pass untouched,
/// and so does light that has no noise, such as a sun's.
class CubeDenoiser {
public:
    /// Keeps references to the sums, which need be complete only when the stages start.
    /// `scale` and `coarse` are as in CaptureLight. With `coarse` there are no paths, and only the direct light of its
    /// uneven texels is smoothed.
    CubeDenoiser(CubeGrid grid, const std::vector<ViewSums>& views, const std::vector<LightSums>& paths, int scale = 1,
                 const CoarseLighting* coarse = nullptr);

    [[nodiscard]] Stages stages();

    /// Of one texel, once the stages have run.
    [[nodiscard]] Rgb radiance(std::size_t index) const;
    /// Over the albedo: layer 0 is direct, and 1 indirect. Nothing for the sky.
    [[nodiscard]] std::optional<Rgb> lighting(std::size_t layer, std::size_t index) const;

private:
    /// Reflected light and albedo are smoothed alike, and their ratio is the lighting. That weighs each channel of each
    /// texel by how much it knows: a red texel says nothing of the green light that falls on it.
    struct Signal {
        Rgb reflected;
        float lighting = 0;
        Rgb albedo;
        float variance = 0;  ///< Of the lighting.
    };

    struct Layer {
        int passes = 0;
        int wide_stride = 0;  ///< Texels between taps from which a pass counts as wide.
        float tolerance = 0;  ///< Standard deviations at which a difference in lighting is an edge.
        std::vector<Signal> signals;
    };

    [[nodiscard]] Signal first_signal(std::size_t layer, std::size_t index) const;
    [[nodiscard]] Signal smooth(const Layer& layer, int stride, std::size_t index) const;

    CubeGrid grid_;
    const std::vector<ViewSums>& views_;
    const std::vector<LightSums>& paths_;
    std::vector<TexelSurface> guides_;
    const CoarseLighting* coarse_;
    std::vector<Layer> layers_;  ///< Direct, then indirect.
};

}  // namespace libprobe::bake
