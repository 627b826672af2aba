#pragma once

#include <cstdint>

#include "libprobe/sh.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

/// When to stop tracing a probe.
struct Quality {
    float error = 0;  ///< Stop below this estimated probe_error(). 0 spends all of `max_samples`.
    std::uint32_t max_samples = 0;
};

struct TracedProbe {
    RadianceSh sh;
    float error = 0;  ///< Estimated.
    std::uint32_t paths = 0;
    std::uint64_t rays = 0;
};

/// The light at `position`. A pure function of its arguments.
[[nodiscard]] TracedProbe trace_probe(const Tracer& tracer, const Vector3& position, const Quality& quality,
                                      std::uint64_t seed);

}  // namespace libprobe::bake
