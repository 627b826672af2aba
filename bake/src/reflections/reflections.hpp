#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/reflection_probe.hpp"
#include "libprobe/bake/warning.hpp"
#include "reflections/cubemap_blocks.hpp"
#include "reflections/kept_view.hpp"
#include "schedule/stages.hpp"
#include "solve/cache_solve.hpp"

namespace libprobe::bake {

/// One probe for each room or open area, the most important first. At least one, unless `max_count` is 0.
[[nodiscard]] std::vector<ReflectionPlacement> place_reflection_probes(const Tracer& tracer,
                                                                       const AutoReflections& settings,
                                                                       Scheduler& scheduler, bool is_preview = false);

/// A cubemap looks closely at all that is around it, and so counts for many light probes.
[[nodiscard]] inline Viewpoint viewpoint_of(const ReflectionPlacement& probe) {
    return {probe.position, static_cast<float>(std::clamp(probe.resolution, 64U, 256U))};
}

struct BakedReflection {
    std::shared_ptr<const ReflectionProbe> probe;
    std::vector<Warning> warnings;
    CubemapBlocks
        blocks;  ///< For whoever writes a file to set. Until then `probe` stays exact, for a rebake and a mix.
};

/// The bake of one reflection probe as a row of stages: trace, denoise, prefilter, encode. Each task takes a fraction
/// of a millisecond, so a caller may spread them over frames.
class ReflectionBake {
public:
    /// Keeps a reference to `tracer`. `placement` has been validated. `error` is Settings::error.
    /// Bounced light comes from `cache` if there is one, or else from whole paths.
    ReflectionBake(const Tracer& tracer, const ReflectionPlacement& placement, std::uint64_t seed, float error,
                   const IrradianceCache& cache = {}, const KeptView& kept = {});
    ~ReflectionBake();

    /// Once. They keep a reference to this object.
    [[nodiscard]] Stages stages();

    /// Once, when the stages have run.
    [[nodiscard]] BakedReflection take();

private:
    class Steps;
    std::unique_ptr<Steps> steps_;
};

/// Runs a ReflectionBake to its end.
[[nodiscard]] BakedReflection bake_reflection_probe(const Tracer& tracer, const ReflectionPlacement& placement,
                                                    std::uint64_t seed, float error, Scheduler& scheduler,
                                                    const IrradianceCache& cache = {}, const KeptView& kept = {});

}  // namespace libprobe::bake
