#pragma once

// A witness is a probe at a random point, traced only to see how far the interpolated light is from the truth there.

#include <vector>

#include "libprobe/sh.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

struct Witness {
    Vec3 position;
    float volume = 0;               ///< Cubic metres that it speaks for.
    float enclosure = 0;            ///< From 0 on open ground to 1 in a room.
    std::uint32_t is_standing = 0;  ///< Whether a floor is near enough below for a character to be lit here.
    RadianceSh light;
    float noise = 0;  ///< Of `light`, as a probe_error().
    float rays = 0;   ///< That it has cost.
    /// The square of the interpolation's probe_error() here, less what noise explains. It may be negative.
    float miss = 0;
};

/// Whether a probe at `point`, with cells of that size, has a say at standing height. It looks in five places.
[[nodiscard]] bool lights_a_floor(const Space& space, const Vector3& point, float cell);

/// Witnesses for the free space within `box`, without their light: over floors, beside walls, near lamps and in the
/// air. They follow surfaces and not volume, so that a small room in a large box gets its own.
[[nodiscard]] std::vector<Witness> place_witnesses(const Space& space, const Bounds& box, std::uint64_t seed);

}  // namespace libprobe::bake
