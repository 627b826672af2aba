#pragma once

#include <optional>
#include <span>
#include <vector>

#include "math.hpp"

namespace libprobe::viewer {

/// Radiance in cd/m^2, with the bottom row first, as OpenGL has it.
struct RadianceImage {
    Size size;
    std::vector<Rgb> pixels;
};

/// The exposure in stops that makes these pixels look well lit. Nothing if they are nearly all black.
[[nodiscard]] std::optional<float> metered_exposure(std::span<const Rgb> pixels);

}  // namespace libprobe::viewer
