#pragma once

#include "bricks/refinement.hpp"
#include "receiver/kept_probes.hpp"

namespace libprobe::bake {

/// A brick that is to be made.
struct BrickOrder {
    BrickKey key;
    bool is_enclosed = false;
    /// For each source, the light at some free point in it. It fills a brick whose own probes are all buried.
    std::vector<RadianceSh> light;
    bool is_spare = false;  ///< Its light has turned out to be that of the coarser level.

    static void transfer(auto& archive, auto& self) { archive(self.key, self.is_enclosed, self.light, self.is_spare); }
};

/// The bricks of one volume in one pass, from one bake to the next: which there are, and their leak guard.
class KeptBricks {
public:
    /// Keeps references to all. Guards near `unsettled` must be fitted again.
    KeptBricks(const LightPass& pass, std::size_t volume, KeptProbes& probes, const Region& unsettled);

    /// Whether the last bake had this volume.
    [[nodiscard]] bool is_known() const { return is_known_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] KeptProbes& probes() const { return probes_; }
    [[nodiscard]] const ProbeReach& reach() const { return probes_.reach(); }
    [[nodiscard]] ProbeName name_of(const BrickKey& probe, const ProbeGuard& guard) const;

    /// The bricks to make again, from coarse to fine. It leaves out the finest if they are spare and all their light is
    /// stale. So the detail that a lamp needed goes after the lamp has.
    [[nodiscard]] std::vector<std::vector<BrickOrder>> orders_by_level() const;
    /// Unset if the last bake had no such probe, or if the edit is near it.
    [[nodiscard]] std::optional<ProbeEntries> guard_of(const BrickKey& probe) const;
    /// Brick::ends, of those beside which nothing has changed.
    [[nodiscard]] KeyMap<std::uint32_t> settled_ends(std::size_t source) const;
    /// The report of the whole volume, from that of the stale `share` of it.
    [[nodiscard]] AdaptiveReport joined(AdaptiveReport report, float share) const;

    /// For each brick that is made.
    void note(const BrickOrder& order) { made_.push_back(order); }
    /// Judges those that have just been made again by the `noise` of each entry of `store`, as a probe_error().
    void find_spare(std::span<const BrickStore> stores, std::span<const Volume> grids, std::span<const float> noise);
    void save(const BrickStore& store, std::span<const Refined> results);

    std::uint64_t whole_rays = 0;  ///< That the volume took when it was last refined as a whole.

private:
    [[nodiscard]] bool is_all_stale(const BrickKey& brick) const;

    Rebake& rebake_;
    const PlannedVolume& volume_;
    const BrickLattice& lattice_;
    KeptProbes& probes_;
    const Region& unsettled_;
    std::string name_;
    bool is_known_ = false;

    // Of the last bake.
    BrickStore store_;
    std::vector<BrickOrder> orders_;
    std::vector<std::vector<Brick>> ends_;  ///< For each source.
    AdaptiveReport report_;

    std::vector<BrickOrder> made_;
};

}  // namespace libprobe::bake
