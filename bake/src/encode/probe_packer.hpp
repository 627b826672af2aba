#pragma once

#include <optional>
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

/// The probes before one on its lattice, along x, y and z. An index that is not less than its own stands for none.
using ProbesBefore = std::array<std::uint32_t, 3>;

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

    /// All that it has fitted, as plain data.
    struct Fitted {
        float dim;
        Codebooks codebooks;
        std::array<std::array<float, PatternBook::SizeAtCompileTime>, Codebooks::count> books;
    };
    explicit ProbePacker(const Fitted& fitted);
    [[nodiscard]] Fitted fitted() const;

    /// Appends to `packed`, which is empty or has been packed by this.
    ///
    /// Probes side by side have like light, and so the same rounding error, which interpolation does nothing to lessen.
    /// With `before` for each probe, each makes up for the errors of those (Floyd and Steinberg's error diffusion). A
    /// probe is then a little further off, and a blend of eight about half as far.
    ///
    /// `known` is empty, or has for each probe any word that these codebooks have given it before.
    QuantizationError pack(const VolumeLight& floats, const IsValid& is_valid, VolumeLight& packed,
                           Scheduler& scheduler, std::span<const ProbesBefore> before = {},
                           std::span<const std::optional<std::uint32_t>> known = {}) const;

    /// Of the probes for which `is_counted`. `packed` has all of them from `first` on.
    [[nodiscard]] QuantizationError error_of(std::span<const RadianceSh> probes, const IsValid& is_counted,
                                             const VolumeLight& packed, std::size_t first = 0) const;

private:
    float dim_;  ///< The brightness_of() grey light of `darkest_lux`.
    std::shared_ptr<const Codebooks> codebooks_;
    std::unique_ptr<PatternBooks> books_;
};

}  // namespace libprobe::bake
