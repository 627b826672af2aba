#pragma once

// Asks whether light can get to a point at all.

#include "space/space.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

[[nodiscard]] bool emits_toward(const Material& material, bool from_behind);

struct LightSearch {
    int steps = 0;      ///< Rays to follow, in all.
    int lit_walks = 1;  ///< Walks that must meet light.
    /// Small lights, which no walk would hit. Each step looks for one of them.
    std::span<const Vec3> targets;
    std::uint64_t seed = 0;
};

/// By random walks that need no materials, colours or intensities. A walk meets light when it leaves the level, hits an
/// emitter or a see-through surface, or sees a target.
[[nodiscard]] bool walks_find_light(const Space& space, const Vector3& point, LightSearch search);

/// By a few whole paths, so that a black sky or a lamp out of range counts as no light.
[[nodiscard]] bool paths_find_light(const Tracer& tracer, const Vector3& point);

}  // namespace libprobe::bake
