#pragma once

#include <array>
#include <cstdint>

#include "libprobe/types.hpp"

namespace libprobe::bake {

/// A texel's light has two parts, which differ too much in their noise and their sharpness to share a count of samples
/// or a filter: what its rays run into, and what samples of the lights bring.
enum TexelPart : std::uint8_t { from_rays, from_lights };
template <class T>
using ByPart = std::array<T, 2>;

/// The change of the irradiance with the normal's x, y and z, in lux.
using Slopes = std::array<Rgb, 3>;

struct TexelEstimate {
    Rgb lux;
    float variance = 0;  ///< Of that, summed over the channels.
    std::uint32_t samples = 0;
    float weight = 0;  ///< Beside later rounds.
};

}  // namespace libprobe::bake
