#pragma once

#include <array>
#include <vector>

#include "core/cubemap.hpp"
#include "reflections/stage_names.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

/// Convolves a cubemap with GGX lobes, taking N = V = R and weighting by N . L.
///
/// Sampling the lobe would turn a small sun into dots. Instead every output texel sums the whole sphere, through a
/// quadtree whose patches grow with their distance from the lobe's centre, as in a Barnes-Hut simulation. A patch
/// shines from the centroid of its light, so a sun stays in place however large the patch that holds it.
class CubePrefilter {
public:
    /// Keeps a reference to `mirror`, level 0, which need be complete only when the stages start.
    /// Level i, from 1, is half the size of the one before and has `roughnesses[i - 1]`. None is under 4 x 4.
    CubePrefilter(CubeGrid grid, const std::vector<Rgb>& mirror, std::vector<float> roughnesses);

    [[nodiscard]] Stages stages();

    /// These two are for when the stages have run.
    [[nodiscard]] Rgb radiance(int level, std::size_t index) const;
    [[nodiscard]] float largest_channel() const;

private:
    struct Patch {
        Rgb flux;  ///< Radiance times solid angle.
        float solid_angle = 0;
        Vec3 centre, light_centre;  ///< Unit directions: the centroids of its area and of its flux.
        float largest_channel = 0;
    };

    /// The texels of a block share one walk through the quadtree, and the lanes of vector instructions.
    static constexpr int block_size = 4, block_texels = block_size * block_size;
    using Block = std::array<Rgb, block_texels>;
    class BlockSum;

    [[nodiscard]] CubeGrid grid(std::size_t level) const { return {grid_.size >> level}; }
    [[nodiscard]] Patch merged_patch(std::size_t level, std::size_t index) const;
    [[nodiscard]] Block filter_block(std::size_t level, std::size_t index) const;

    CubeGrid grid_;
    const std::vector<Rgb>& mirror_;
    std::vector<float> roughnesses_;
    /// Entry i of each is level i + 1. The patches go on down to one for each face.
    std::vector<std::vector<Patch>> patches_;
    std::vector<std::vector<Block>> blocks_;
};

}  // namespace libprobe::bake
