#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/cubemap.hpp"
#include "reflections/coarse_lighting.hpp"
#include "reflections/kept_view.hpp"
#include "reflections/stage_names.hpp"
#include "reflections/texel_sums.hpp"
#include "schedule/stages.hpp"
#include "trace/lit_level.hpp"

namespace libprobe::bake {

/// The most radiance that one sample may carry, in cd/m^2, so that its square fits a float. The sun has 2e9.
inline constexpr float max_captured_radiance = 1e14f;

/// Where a capture's light comes from. With none of it, from whole paths.
struct CaptureLight {
    IrradianceCache cache;
    /// Above 1, the capture is for the CoarseLighting of a cubemap so many times its size, and takes more samples.
    int scale = 1;
    /// The light that such a capture found. This one then adds only what is sharp.
    const CoarseLighting* coarse = nullptr;
    /// Its texels are not traced. They count as sky, which no filter mixes with a surface.
    KeptView kept;
};

/// Traces a cubemap, spending samples where they show. First come rounds of views, for emission, direct light and
/// textures; then rounds of whole paths, for indirect light. Before each further round a survey picks its texels.
class CubeCapture {
public:
    /// `grid.size` is a multiple of 16.
    CubeCapture(const Tracer& tracer, const Vec3& position, CubeGrid grid, std::uint64_t seed, float error,
                const CaptureLight& light = {});

    [[nodiscard]] Stages stages();

    /// By CubeGrid::index(), once the stages have run.
    [[nodiscard]] const std::vector<ViewSums>& views() const { return views_; }
    [[nodiscard]] const std::vector<LightSums>& paths() const { return paths_; }

private:
    static constexpr int tile_size = 16, tile_texels = tile_size * tile_size;
    using TexelMask = std::bitset<tile_texels>;

    /// Some texels of one tile, few enough to be one task.
    struct Job {
        std::size_t tile = 0;
        TexelMask texels;
    };

    [[nodiscard]] std::size_t tiles() const { return grid_.texels() / tile_texels; }
    [[nodiscard]] CubeTexel texel_of(std::size_t tile, int slot) const;

    /// For each texel that the current round takes.
    [[nodiscard]] std::uint32_t views_this_round() const;
    [[nodiscard]] std::uint32_t paths_this_round() const;

    template <class Visit>
    void trace_texel(const CubeTexel& texel, std::uint32_t samples, Bounces bounces, const Visit& visit) const;
    [[nodiscard]] ViewSums trace_views(const CubeTexel& texel) const;
    [[nodiscard]] LightSums trace_paths(const CubeTexel& texel) const;
    [[nodiscard]] LightSums gather_paths(const CubeTexel& texel) const;
    [[nodiscard]] float scout_sky(const CubeTexel& texel) const;

    [[nodiscard]] bool needs_views(const CubeTexel& texel) const;
    [[nodiscard]] TexelMask texels_needing_views(std::size_t tile) const;
    [[nodiscard]] TexelMask texels_needing_paths(std::size_t tile) const;

    Stages trace_all_views();
    Stages trace_all_paths();
    Stages measure_flux();
    Stage survey(TexelMask (CubeCapture::*choose)(std::size_t) const, std::uint32_t texels_per_job);
    bool collect_jobs();
    template <class Sums>
    Stage refine(std::vector<Sums>& sums, Sums (CubeCapture::*trace)(const CubeTexel&) const);

    const Tracer& tracer_;
    Vector3 position_;
    CubeGrid grid_;
    std::uint64_t seed_;
    float error_;
    CaptureLight light_;
    std::uint32_t max_paths_;  ///< For each texel.

    std::uint32_t round_ = 0, most_paths_ = 0;
    std::vector<ViewSums> views_;
    std::vector<LightSums> paths_;
    float flux_ = 0;  ///< Radiance times solid angle over the sphere, of what has been traced.
    std::vector<std::vector<Job>> tile_jobs_;
    std::vector<Job> jobs_;
};

}  // namespace libprobe::bake
