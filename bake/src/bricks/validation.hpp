#pragma once

#include "bricks/brick_maker.hpp"
#include "bricks/validation_probes.hpp"

namespace libprobe::bake {

/// Traces validation probes, and compares them with the light that a volume's grid and bricks give so far.
class Validator {
public:
    /// Keeps references to all. `grids` has the volume's traced grid for each source. If `stale` is not null,
    /// all outside it is right already.
    Validator(const LightPass& pass, const BrickPlan& plan, std::span<const Volume> grids, const BrickMaker& bricks,
              const Region* stale);

    /// Whether the pass has anything to validate there.
    [[nodiscard]] bool covers(const Vec3& point) const {
        return pass_.reaches(point) && (stale_ == nullptr || stale_->is_near(to_eigen(point)));
    }
    /// The box around all such points.
    [[nodiscard]] Bounds bounds() const {
        return stale_ != nullptr ? stale_->bounds().intersection(to_eigen(plan_.lattice.bounds))
                                 : to_eigen(plan_.lattice.bounds);
    }

    /// With light for each source. Those that it does not cover are dropped. Any thread may call it.
    [[nodiscard]] std::vector<ValidationProbe> trace(std::vector<ValidationProbe> places, bool is_exact,
                                                     std::uint64_t seed) const;
    /// Sets their `miss`, against the brick `key` by itself, or against the grid if that is above the coarsest bricks.
    void compare(std::span<ValidationProbe> probes, const BrickKey& key) const;

    [[nodiscard]] const ErrorScale& scale() const { return scale_; }

private:
    const LightPass& pass_;
    const BrickPlan& plan_;
    std::span<const Volume> grids_;
    const BrickMaker& bricks_;
    const Region* stale_;
    ProbeTracer tracer_;
    ErrorScale scale_;
    BySource<float> bright_lux_{};  ///< Of the level's bright places.
};

/// Whether a place is among walls or under a roof, and not on open ground.
[[nodiscard]] inline bool is_enclosed(float enclosure) {
    return enclosure > 0.5f;
}

/// The error that a character meets, from validation probes where one can stand. No brick is made because of them, so
/// they judge the bricks fairly. Enclosed places and open ground are kept apart, lest either pay for the other.
class StandingError {
public:
    /// Keeps references to `plan` and `validator`.
    StandingError(const LightPass& pass, const BrickPlan& plan, const Space& space, const Validator& validator,
                  std::uint64_t seed);

    void note_new_bricks(std::span<const BrickKey> keys);

    /// RMS, with all that the probes' noise adds. 0 if the level has no such place.
    [[nodiscard]] float error(bool enclosed) const;
    /// The part of that which bricks in the blocks `pending` could mend. Those are sorted.
    [[nodiscard]] float mendable_error(bool enclosed, std::span<const BrickKey> pending) const;
    /// Of the places that are brighter than `darkest_lux`.
    [[nodiscard]] float median_error(bool enclosed) const;
    [[nodiscard]] std::uint64_t rays() const;

private:
    [[nodiscard]] float counted_miss(const ValidationProbe& probe) const;
    /// One error for all sources. `squared` gives that of one source from its probes.
    [[nodiscard]] float pooled_root(bool enclosed,
                                    const std::function<double(const std::vector<ValidationProbe>&)>& squared) const;

    const BrickPlan& plan_;
    const Validator& validator_;
    std::size_t wanted_;
    std::vector<ValidationProbe> probes_;
};

}  // namespace libprobe::bake
