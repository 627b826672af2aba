#pragma once

// Where training samples for path guiding come from, besides a site's own rays.

#include "gather/gather.hpp"

namespace libprobe::bake {

/// Casts `tries` trial rays at each bright patch of the level that is too small to be met by chance, and that would
/// matter beside the light that `gather` expects if nothing hid it. What they find only guides the rays that count.
[[nodiscard]] std::vector<GuideSample> try_bright_patches(Gather& gather, const Origin& from, std::uint32_t tries,
                                                          std::uint64_t seed);

/// Guides the rays of many sites on a surface, which have too few each to learn from. They go in runs that lie
/// together. A run learns from those just before it, which look past the same things, and from the earlier rounds of
/// all.
class RunGuide {
public:
    /// Building a guide takes about as long as 50 rays, so a run has at least this many, if it can.
    static constexpr std::uint32_t rays_per_run = 1024;

    explicit RunGuide(std::vector<GuideSample> earlier) : earlier_(std::move(earlier)) {}

    /// `points` are those of the run, and `rays` is the sum of its sites'.
    [[nodiscard]] const DirectionGuide& start_run(std::span<const Origin> points, std::uint32_t rays);
    /// Empties `training`, which the run has gathered at so many `sites`. `u` is in [0, 1).
    void finish_run(std::vector<GuideSample>& training, std::uint32_t sites, float u);

    /// At most about `count` samples.
    [[nodiscard]] std::vector<GuideSample> for_next_round(std::size_t count, float u) &&;

private:
    std::vector<GuideSample> earlier_, recent_, round_;
    std::uint32_t runs_ = 0;
    DirectionGuide guide_;
};

}  // namespace libprobe::bake
