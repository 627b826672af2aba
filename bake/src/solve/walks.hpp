#pragma once

#include "guiding/direction_guide.hpp"
#include "trace/lit_level.hpp"

namespace libprobe::bake {

/// Random walks from one point that takes in light.
struct Walks {
    Vector3 origin;
    std::uint32_t count = 0;
    float weight = 1;  ///< Of all together.
    std::uint64_t seed = 0;
};

/// Leaves a sample wherever the walks meet a surface. They know nothing of the light.
void scatter_samples(const Geometry& geometry, const Walks& walks, std::vector<SurfaceSample>& samples);

/// The same, but walks start by `guide`, and leave samples and go on in proportion to what they add to the light at
/// their origin, by the cache of `rough`. That light has a mean of `radiances` from each source.
void scatter_samples(const LitLevel& rough, const Walks& walks, const DirectionGuide& guide,
                     std::span<const float> radiances, std::vector<SurfaceSample>& samples);

}  // namespace libprobe::bake
