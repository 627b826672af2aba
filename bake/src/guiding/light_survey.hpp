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

/// A rough picture of where the light of a scene goes, from photons traced from its sources.
/// It only steers paths, so its noise and its shortcuts cost time but never accuracy.
/// Each kind of source sends `photons`, of which this follows those from `first` to before `last`.
[[nodiscard]] std::vector<LitPoint> survey_light(const Geometry& geometry, const LightSet& lights,
                                                 std::uint32_t photons, std::uint32_t first, std::uint32_t last);

}  // namespace libprobe::bake
