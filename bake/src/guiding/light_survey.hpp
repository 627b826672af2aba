#pragma once

#include <vector>

#include "geometry/geometry.hpp"
#include "lights/lights.hpp"

namespace libprobe::bake {

/// Where a photon met a surface.
struct LitPoint {
    Vector3 position, normal;
    float flux;  ///< Lumens that it stands for, reflected.
};

/// Some of the photons of a survey.
struct PhotonBatch {
    std::uint32_t total = 0;  ///< That each kind of source sends.
    std::uint32_t first = 0, last = total;
    int most_bounces = 8;
};

/// A rough picture of where the light of a scene goes, from photons traced from its sources.
/// It only steers paths, so its noise and its shortcuts cost time but never accuracy.
[[nodiscard]] std::vector<LitPoint> survey_light(const Geometry& geometry, const LightSet& lights,
                                                 const PhotonBatch& batch);

}  // namespace libprobe::bake
