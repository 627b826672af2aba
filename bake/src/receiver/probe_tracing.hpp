#pragma once

#include "receiver/error_tally.hpp"
#include "receiver/receiver.hpp"

namespace libprobe::bake {

struct ProbeSite {
    Vec3 position;
    std::uint64_t seed = 0;
};

/// Traces light probes by the plan's transport.
class ProbeTracer {
public:
    /// `shared` is null for Transport::paths. `quality` is the plan's, or less.
    ProbeTracer(const BakeContext& bake, const SharedLight* shared, const Quality& quality);

    /// How many probes learn from one another, if they lie close together.
    [[nodiscard]] std::size_t group_size() const { return shared_ != nullptr ? probes_per_group : 1; }
    /// That of a probe's own rays, or 0 if they are counted.
    [[nodiscard]] float target() const { return shared_ != nullptr ? gather_.error : paths_.error; }

    /// An order of `positions` in which each run of group_size() is a group.
    [[nodiscard]] std::vector<std::uint32_t> form_groups(std::span<const Vec3> positions) const;
    /// Takes `sites` in runs of group_size().
    [[nodiscard]] std::vector<GatheredProbe> trace(std::span<const ProbeSite> sites) const;

private:
    const Tracer& tracer_;
    const SharedLight* shared_;
    Quality paths_;
    GatherQuality gather_;
};

/// Many light probes, as the tasks of one stage.
class ProbeBatch {
public:
    using Deliver = std::function<void(std::size_t site, const RadianceSh& light)>;

    ProbeBatch(const ProbeTracer& tracer, std::vector<ProbeSite> sites);

    /// The batch outlives it.
    [[nodiscard]] Stage stage(std::string name, const Deliver& deliver);
    /// Once the stage has run.
    [[nodiscard]] ErrorTally tally() const;
    [[nodiscard]] std::uint64_t resumed() const { return resumed_; }

private:
    [[nodiscard]] std::span<const std::uint32_t> group_of(std::size_t task) const;

    ProbeTracer tracer_;
    std::vector<ProbeSite> sites_;
    std::vector<std::uint32_t> grouped_, task_order_;
    std::vector<ErrorTally> tallies_;  ///< For each task, so that no sum depends on the order in which they finish.
    std::uint64_t resumed_ = 0;
};

}  // namespace libprobe::bake
