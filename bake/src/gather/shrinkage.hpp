#pragma once

// A filter that states its own error. Where light is smooth, the mean of two neighbours on opposite sides of a site
// predicts it: exactly if the light is linear, and with noise that is independent of the site's. So the site moves
// toward that prediction, as far as a group of sites shows it to be trustworthy.

#include <span>

namespace libprobe::bake {

/// A site and its prediction. All are squares, relative to the site's light.
struct Residual {
    float squared = 0;  ///< Of their difference.
    float own_variance = 0, other_variance = 0;
};

/// Sets `shares` to how far each site of a group should move toward its prediction, from 0 to 1. That leaves 1 - share
/// of its variance as its expected squared error, with what the prediction misses included.
///
/// The best share is the site's variance over the expected square of the residual, and the group's mean square
/// estimates that (James and Stein, "Estimation with Quadratic Loss", 1961).
void shrink(std::span<const Residual> group, std::span<float> shares);

}  // namespace libprobe::bake
