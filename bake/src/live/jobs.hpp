#pragma once

// The two long jobs of a live baker, cut into steps of a fraction of a millisecond.

#include "live/live_volume.hpp"
#include "reflections/reflections.hpp"
#include "trace/probe_estimator.hpp"

namespace libprobe::bake {

/// Traces one probe of a volume, and its extra probes.
class LightJob {
public:
    /// `chore` is one of the two for light. Keeps references to `tracer` and `volume`.
    LightJob(const Tracer& tracer, LiveVolume& volume, std::uint32_t probe, Chore chore, const Quality& quality,
             std::uint64_t seed);

    /// Returns whether the chore is done.
    bool step();

private:
    [[nodiscard]] bool is_news(const TracedProbe& rough, const RadianceSh& old) const;

    const Tracer& tracer_;
    LiveVolume& volume_;
    std::uint32_t probe_, site_ = 0;
    Chore chore_;
    Quality quality_;
    std::uint64_t seed_;
    std::optional<ProbeEstimator> estimator_;
};

class ReflectionJob {
public:
    ReflectionJob(const Tracer& tracer, const ReflectionPlacement& placement, std::uint64_t seed, float error)
        : bake_(tracer, placement, seed, error) {}

    /// Null until the probe is finished.
    std::shared_ptr<const ReflectionProbe> step();

private:
    ReflectionBake bake_;
    std::optional<Stage> stage_;
    std::size_t next_task_ = 0;
};

}  // namespace libprobe::bake
