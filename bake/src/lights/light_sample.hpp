#pragma once

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// A direction toward a light, before any test for shadow.
struct LightSample {
    Vector3 direction = Vector3::UnitY();
    float distance = infinity;  ///< As far as a shadow ray must be clear.
    /// Radiance over the density of the sample: an estimate of the lux on a surface that faces the light.
    Color light = Color::Zero();
    /// Per steradian. Infinite for a light that no ray can hit by chance: one that is punctual, or casts no shadow.
    float density = infinity;
};

/// Light on its way from a source, as one sample of all that the source emits.
struct Photon {
    Vector3 origin = Vector3::Zero(), direction = Vector3::UnitY();
    Color flux = Color::Zero();  ///< Lumens.
};

}  // namespace libprobe::bake
