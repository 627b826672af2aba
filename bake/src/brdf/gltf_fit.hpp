#pragma once

#include <span>

#include "brdf/bsdf.hpp"

namespace libprobe::bake {

/// One sample of a BRDF. Over many, `wo` follows the cosine.
struct BrdfPair {
    Vector3 wo;
    BsdfSample drawn;
};

/// The parameters of a PbrBsdf.
struct GltfFit {
    Rgb base_color;
    float metallic = 0, roughness = 1;
    float error = 0;  ///< As in a MeasuredFit.
};

/// Of those that reflect as much of even light in each channel, as far as a colour from 0 to 1 can, the one that sends
/// least of it elsewhere.
[[nodiscard]] GltfFit fit_gltf(std::span<const BrdfPair> pairs);

}  // namespace libprobe::bake
