#pragma once

// The weighted sum of layers. Each function sums a run afresh, so that no error builds up from one mix to the next, and
// what is switched off leaves exactly nothing. `weights` has one for each source.

#include "core/light_groups.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe {

/// The most items that one call may mix.
inline constexpr std::uint32_t longest_mixed_run = 256;

/// What differs between two mixes, in runs of at most that length. Items from `count` on are left out.
[[nodiscard]] std::vector<Run> changed_runs(const Layers& layers, std::span<const Rgb> before,
                                            std::span<const Rgb> after, std::size_t count);
[[nodiscard]] std::vector<Run> all_runs(std::size_t count);

/// `light` has a probe for each of `run`.
void mix_probes(const LightGroups& groups, const Layers& layers, std::span<const Rgb> weights, const Run& run,
                std::span<ProbeLight> light) noexcept;

/// Makes it RGB9E5, and all its texels and slopes 0.
void blacken(LightmapPage& page);
/// One that holds the mix of a page's largest level. A new scale means mixing all of the page, so `scale` is kept while
/// it wastes few bits.
[[nodiscard]] float mixed_page_scale(const Layers& layers, std::span<const Rgb> weights, float scale) noexcept;
/// `page` is RGB9E5.
void mix_texels(const Layers& layers, std::span<const Rgb> weights, const Run& run, std::size_t level, float scale,
                LightmapPage& page) noexcept;

}  // namespace libprobe
