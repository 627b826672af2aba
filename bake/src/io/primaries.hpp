#pragma once

#include <array>
#include <span>

#include "libprobe/types.hpp"

namespace libprobe::bake {

/// CIE x and y of red, green, blue and white.
using Primaries = std::array<double, 8>;

/// White stays white, by Bradford's adaptation, unless the channels are X, Y and Z themselves. A colour outside the
/// gamut gets a negative channel. Throws Error if the primaries span no colour space.
void convert_to_rec709(std::span<Rgb> texels, const Primaries& primaries);

}  // namespace libprobe::bake
