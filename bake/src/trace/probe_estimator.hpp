#pragma once

#include <cstdint>
#include <memory>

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

/// trace_probe() in steps, with the same result however they are cut.
class ProbeEstimator {
public:
    /// Keeps a reference to `tracer`.
    ProbeEstimator(const Tracer& tracer, const Vector3& position, const Quality& quality, std::uint64_t seed);
    ~ProbeEstimator();

    /// Traces up to `paths` more paths, and returns whether the probe is finished.
    bool advance(std::uint32_t paths);

    /// From the rounds that are complete.
    [[nodiscard]] const TracedProbe& result() const;

private:
    class Rounds;
    std::unique_ptr<Rounds> rounds_;
};

}  // namespace libprobe::bake
