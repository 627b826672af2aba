#pragma once

// The shadowmask of a time of day. Each of its suns has a mask of its own, and a mix blends them into the one occlusion
// channel that a game reads, so that shaders need know nothing of the hour.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/sun_path.hpp"

namespace libprobe {

/// The share of each sun that reaches each of some probes or texels.
struct SunMasks {
    static constexpr std::uint32_t channels = 4, suns_per_plane = 4;

    std::uint32_t channel = 0;  ///< Of the light occlusion, that they are mixed into.
    /// Byte i of a word of plane p is for sun 4 p + i. Each plane has a word for each item.
    std::vector<std::vector<std::uint32_t>> planes;

    [[nodiscard]] static std::uint32_t planes_for(const SunPath& path) noexcept {
        return (path.steps + suns_per_plane - 1) / suns_per_plane;
    }

    /// Sets the channel in `count` words of `occlusion` from `first` on, by the `weights` of all sources. With every
    /// sun off, it is 1.
    void mix(const SunPath& path, std::span<const Rgb> weights, std::size_t first, std::size_t count,
             std::span<std::uint32_t> occlusion) const noexcept {
        const auto weight = [&](std::uint32_t sun) {
            const Rgb& color = weights[path.first_group + sun];
            return double{color.r} + color.g + color.b;
        };
        for (std::size_t i = first; i < std::min({first + count, occlusion.size(), planes[0].size()}); ++i) {
            double sum = 0, total = 0;
            for (std::uint32_t sun = 0; sun < path.steps; ++sun) {
                if (weight(sun) == 0) continue;
                sum += weight(sun) * (planes[sun / suns_per_plane][i] >> 8 * (sun % suns_per_plane) & 255);
                total += weight(sun);
            }
            const std::uint32_t share = total > 0 ? static_cast<std::uint32_t>(std::lround(sum / total)) : 255;
            occlusion[i] = (occlusion[i] & ~(255U << 8 * channel)) | share << 8 * channel;
        }
    }
};

/// Those of `weights` that the masks follow.
[[nodiscard]] inline std::vector<Rgb> sun_weights(const SunPath& path, std::span<const Rgb> weights) {
    const std::span<const Rgb> own = weights.subspan(path.first_group, path.steps);
    return {own.begin(), own.end()};
}

}  // namespace libprobe
