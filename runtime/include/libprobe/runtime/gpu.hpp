#pragma once

// What the GLSL in runtime/shaders reads. docs/shaders.md shows how to plug it in. The layout belongs to one version of
// libprobe, so store the baked file and not these arrays, and take the shaders from the same version.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::runtime {

/// A uvec4, or one texel of an RGBA32UI buffer texture.
using GpuRow = std::array<std::uint32_t, 4>;

/// Everything but the cubemaps. Probes and leak data stay as compact as they are in the file.
[[nodiscard]] std::vector<GpuRow> gpu_buffer(const ProbeSet& probes);

/// A gpu_buffer() that follows a ProbeStream or a LightMixer, and changes only where regions or their light do.
class GpuMirror {
public:
    struct Range {
        std::size_t first = 0, count = 0;  ///< Rows.
    };

    GpuMirror();
    GpuMirror(GpuMirror&& other) noexcept;
    GpuMirror& operator=(GpuMirror&& other) noexcept;
    ~GpuMirror();

    /// Returns the rows to upload again: all of them for a set that is not of the same bake as the last.
    std::vector<Range> update(const ProbeSet& probes);
    /// They grow when a region finds no gap that others have left. They do not shrink within a stream.
    [[nodiscard]] std::span<const GpuRow> rows() const noexcept;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// All cubemaps, of any mix of resolutions, as one 2D array texture with a single level, to be filtered linearly.
struct GpuAtlas {
    static constexpr std::uint32_t layers = 6;

    std::uint32_t width = 1, height = 1;
    std::vector<std::uint32_t> texels;  ///< RGB9E5, by layer, row and column.
};

/// One black texel a layer if there are no reflection probes.
[[nodiscard]] GpuAtlas gpu_atlas(const ProbeSet& probes);

/// True if both share their cubemaps, as a live baker's snapshots do until it refreshes one. Then one atlas serves
/// both.
[[nodiscard]] bool same_atlas(const ProbeSet& a, const ProbeSet& b) noexcept;

/// The text of libprobe.glsl, and of libprobe_reflections.glsl, which goes after it. Each is followed by a zero byte.
[[nodiscard]] std::string_view glsl_light_probes() noexcept;
[[nodiscard]] std::string_view glsl_reflections() noexcept;

}  // namespace libprobe::runtime
