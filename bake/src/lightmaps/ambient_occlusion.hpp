#pragma once

#include "gather/gather.hpp"

namespace libprobe::bake {

/// What ambient occlusion multiplies the light of a site on a surface by. Glass does not occlude.
[[nodiscard]] float ambient_factor(const Geometry& geometry, const AmbientOcclusion& occlusion,
                                   std::span<const Origin> origins, std::uint64_t seed);

}  // namespace libprobe::bake
