#pragma once

#include <span>

#include "core/volume.hpp"
#include "encode/pattern_books.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// Of probe_error() against the floats, over the valid probes that are not black.
struct QuantizationError {
    float mean = 0, p95 = 0;
    std::size_t probes = 0;

    /// The 95th percentile of both is taken to be the greater of theirs.
    void add(const QuantizationError& other);
};

/// Whether probe `i` was traced, and not filled from its neighbours.
using IsValid = std::function<bool(std::size_t i)>;

struct PackerOptions {
    /// Dimmer probes are mostly noise. They take no rows from the others, and their error is relative to this.
    float darkest_lux = 0;
    int spare_stops = 0;  ///< Of brightness on either side, for probes that are yet to come.
};

/// Codebooks that are fitted to some probes, and turn those or others like them into 32 bits.
class ProbePacker {
public:
    ProbePacker(std::span<const RadianceSh> probes, const IsValid& is_valid, Scheduler& scheduler,
                const PackerOptions& options = {});

    /// Appends to `packed`, which is empty or has been packed by this.
    QuantizationError pack(std::span<const RadianceSh> probes, const IsValid& is_valid, VolumeLight& packed,
                           Scheduler& scheduler) const;

private:
    float dim_;  ///< The brightness_of() grey light of `darkest_lux`.
    std::shared_ptr<const Codebooks> codebooks_;
    std::unique_ptr<PatternBooks> books_;
};

}  // namespace libprobe::bake
