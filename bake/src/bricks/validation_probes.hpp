#pragma once

// A validation probe lies at a random point, and is traced only to see how far the interpolated light is from the
// truth.

#include <vector>

#include "libprobe/sh.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// Once it is traced, there is one of these for each source.
struct ValidationProbe {
    Vec3 position;
    float volume = 0;               ///< Cubic metres that it stands for.
    float enclosure = 0;            ///< From 0 on open ground to 1 in a room.
    std::uint32_t is_standing = 0;  ///< Whether a floor is near enough below for a character to be lit here.

    std::uint32_t source = 0;
    RadianceSh light;
    float scale = 0;       ///< Lux in each channel that its errors are relative to.
    float visibility = 0;  ///< From 1 in plain light to near 0 below `darkest_lux`. Exactly 0 where all is black.
    float noise = 0;       ///< Of `light`, as a probe_error().
    float rays = 0;        ///< That it has cost, with the first source.
    /// The square of the interpolation's probe_error() here, less its own noise. It may be negative.
    float miss = 0;
};

/// Whether a probe at `point`, with cells of that size, gives light at standing height. It looks in five places.
[[nodiscard]] bool lights_a_floor(const Space& space, const Vector3& point, float cell);

/// For a point where a character can stand, without its light.
[[nodiscard]] ValidationProbe standing_probe(const Space& space, const Vector3& point);

/// For the free space within each of `boxes`, which lie together, without their light: over floors, beside walls, near
/// lamps and in the air. They follow surfaces and not volume, so that a small room in a large box gets its own.
[[nodiscard]] std::vector<ValidationProbe> place_validation_probes(const Space& space, std::span<const Bounds> boxes,
                                                                   std::uint64_t seed);

}  // namespace libprobe::bake
