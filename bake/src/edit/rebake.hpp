#pragma once

#include "edit/cache_parts.hpp"
#include "edit/level_edit.hpp"
#include "edit/site_clusters.hpp"

namespace libprobe::bake {

/// What becomes of the kept light of a cluster.
struct ClusterFate {
    bool is_stale = true;
    /// The share that stale light keeps beside the new. It is 0 unless the light is right, and only too noisy.
    float carried_share = 0;
    float drift = 0;  ///< Of the source that has most.
};

/// What the receivers of an incremental bake share: the cache that they start from, the edit since then, and the cache
/// that they fill. docs/rebaking.md explains the method.
class Rebake {
public:
    /// `cache` may be empty or damaged, and then all is baked. It makes the fitted grid of `plan` carry on the last
    /// one.
    Rebake(std::span<const std::byte> cache, const World& world, const Settings& settings, Plan& plan, bool is_rough);

    /// Null if there is nothing to start from. `last` is empty then.
    [[nodiscard]] const LevelEdit* edit() const { return edit_ ? &*edit_ : nullptr; }
    /// Only before anything has been taken from `last`.
    void start_afresh(std::string because);

    [[nodiscard]] bool is_rough() const { return is_rough_ && edit_; }
    /// Of whatever is gathered.
    [[nodiscard]] Quality quality() const;
    /// Rays that are added to kept ones must not repeat them.
    [[nodiscard]] std::uint64_t seed(std::uint64_t of_settings) const;

    /// The most that kept light may have drifted anywhere: `error`.
    [[nodiscard]] float tolerance() const { return tolerance_; }
    /// As tolerance(), or more in a rough bake.
    [[nodiscard]] float most_drift() const {
        return is_rough() ? std::max(tolerance_, quality().error / 2) : tolerance_;
    }

    /// For each of `clusters`. `lights` has that of each source in each, as the survey has left it.
    [[nodiscard]] std::vector<ClusterFate> decide(const SiteClusters& clusters,
                                                  std::span<const std::vector<ClusterLight>> lights) const;

    CacheParts last, next;
    RebakeReport report;

private:
    void continue_fitted_grid(const Settings& settings, Plan& plan);

    LevelSketch sketch_;
    std::optional<LevelEdit> edit_;
    Quality quality_;
    float tolerance_;
    bool is_rough_;
    std::uint64_t generation_ = 0;  ///< Counts the bakes since the fresh one.
};

}  // namespace libprobe::bake
