#pragma once

// Asks whether light can get to a point at all, by random walks that need no materials, colours or intensities.

#include "guard/scope.hpp"

namespace libprobe::bake {

[[nodiscard]] const Material& material_hit(const Geometry& geometry, const Hit& hit);
[[nodiscard]] bool emits_toward(const Material& material, bool from_behind);

struct LightSearch {
    int steps = 0;     ///< Rays to follow, in all.
    int glimpses = 1;  ///< Walks that must meet light.
    /// Small lights, which no walk would hit. Each step looks for one of them.
    std::span<const Vec3> targets;
    std::uint64_t seed = 0;
};

/// A walk meets light when it leaves the level, hits an emitter or a see-through surface, or sees a target.
[[nodiscard]] bool finds_light(const GuardScope& scope, const Vector3& point, LightSearch search);

}  // namespace libprobe::bake
