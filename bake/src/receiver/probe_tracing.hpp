#pragma once

#include "receiver/error_tally.hpp"
#include "receiver/kept_probes.hpp"

namespace libprobe::bake {

/// A point of one of several lattices: which lattice, and then x, y and z.
using LatticePoint = std::array<std::int32_t, 4>;

struct ProbeSite {
    Vec3 position;
    std::uint32_t tier = 0;  ///< Which of its tracer's qualities it has.
    std::uint64_t seed = 0;
    std::optional<LatticePoint> lattice_point;  ///< Unset if it has been moved off its own.
    ProbeName name;                             ///< For an incremental bake.
};

/// Traces light probes for the sources of a pass.
class ProbeTracer {
public:
    /// Keeps a reference to `pass`. Each of `tiers` is the plan's quality, or less. Only if it `measures_cache` do its
    /// probes have the cache's errors.
    ProbeTracer(const LightPass& pass, std::vector<Quality> tiers, bool measures_cache, KeptProbes* kept = nullptr);

    [[nodiscard]] const LightPass& pass() const { return pass_; }
    /// Of a probe's own rays.
    [[nodiscard]] Quality quality(const ProbeSite& site) const;
    /// Null unless the bake is incremental.
    [[nodiscard]] KeptProbes* kept() const { return kept_; }
    [[nodiscard]] std::size_t tiers() const { return tiers_.size(); }
    /// Whether a probe's light must not depend on which others are baked.
    [[nodiscard]] bool is_independent() const { return pass_.bake.plan.transport == Transport::paths; }

    /// By site and by source. They learn from each other, as far as they lie together.
    [[nodiscard]] std::vector<TracedProbe> trace(std::span<const ProbeSite> sites) const;

private:
    const LightPass& pass_;
    LitLevel level_;
    std::vector<Quality> tiers_;
    KeptProbes* kept_;
};

/// Many light probes, as the tasks of one stage. Those whose kept light is still right are not traced.
class ProbeBatch {
public:
    ProbeBatch(const ProbeTracer& tracer, std::vector<ProbeSite> sites);

    /// The batch outlives it.
    [[nodiscard]] Stage stage(const std::string& name);

    using Deliver = std::function<void(std::size_t site, std::uint32_t source, const TracedProbe& probe)>;
    /// Once the stage has run: filters the probes among their neighbours on the lattice, and delivers them.
    void finish(const std::string& name, const Deliver& deliver);

    // These are for when it is finished.

    [[nodiscard]] const ErrorTally& tally(std::uint32_t tier, std::uint32_t source) const {
        return tallies_[tier][source];
    }

    struct Work {
        std::uint64_t paths = 0, rays = 0;
        std::uint64_t capped = 0;   ///< Probes that `max_samples` stopped short of their error.
        std::uint64_t resumed = 0;  ///< Probes that came from a checkpoint.
    };
    [[nodiscard]] const Work& work() const { return work_; }

private:
    [[nodiscard]] std::span<const std::uint32_t> group(std::size_t index) const;
    [[nodiscard]] std::optional<std::uint32_t> visible_neighbour(std::uint32_t site, int axis, int step) const;
    [[nodiscard]] std::vector<TracedProbe> filtered(std::span<const std::uint32_t> sites) const;

    /// Returns the others.
    [[nodiscard]] std::vector<ProbeSite> set_kept_aside(std::vector<ProbeSite> sites);
    void deliver_kept(const Deliver& deliver);

    struct KeptSite {
        std::uint32_t number, tier;
        ProbeName name;
    };

    ProbeTracer tracer_;
    std::uint32_t sources_;
    std::vector<KeptSite> kept_;
    std::vector<std::uint32_t> numbers_;  ///< Of `sites_`, among all that it was given.
    std::vector<ProbeSite> sites_;        ///< Those that it traces.
    std::size_t group_size_;
    std::vector<std::uint32_t> grouped_, task_order_;
    std::vector<std::uint32_t> on_lattice_;  ///< Sorted by their points.
    std::vector<TracedProbe> probes_;        ///< By site and by source.
    std::vector<BySource<ErrorTally>> tallies_;
    Work work_;
};

}  // namespace libprobe::bake
