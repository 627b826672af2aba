#pragma once

#include "guiding/sphere_guide.hpp"
#include "solve/cell_reader.hpp"

namespace libprobe::bake {

/// Random walks from one point that takes in light.
struct Walks {
    Vector3 origin;
    std::uint32_t count = 0;
    float weight = 1;  ///< Of all together.
    std::uint64_t seed = 0;
};

/// Leaves a spot wherever the walks meet a surface. They know nothing of the light.
void scatter_spots(const Geometry& geometry, const Walks& walks, std::vector<Spot>& spots);

/// The same, but walks start by `guide`, and leave spots and go on in proportion to what they add to the light at their
/// origin, by a rough solve. That light has the mean `radiance`.
void scatter_spots(const SurfaceLight& rough, const Walks& walks, const SphereGuide& guide, float radiance,
                   std::vector<Spot>& spots);

}  // namespace libprobe::bake
