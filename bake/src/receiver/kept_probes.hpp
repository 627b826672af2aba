#pragma once

#include <unordered_map>

#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// How a rebake knows a light probe.
struct ProbeName {
    std::uint64_t hash = 0;  ///< Of its volume, its lattice point and its way from there.
    float spacing = 0;       ///< Metres to the next on its lattice. 0 if it is alone.
    bool is_of_brick = false;
};

/// Where an edit has reached the light probes. Each region holds the next.
struct ProbeReach {
    Region stale;    ///< Their light is gathered again.
    Region changed;  ///< It may need other bricks.
    Region renewed;  ///< The old bricks say nothing of which it needs.

    void add_renewed(const Region& region) { stale.add(region), changed.add(region), renewed.add(region); }
};

/// The light probes of one pass, from one bake to the next. Only those that it is asked for are passed on.
class KeptProbes {
public:
    /// Finds which are stale. Keeps a reference to `pass`.
    explicit KeptProbes(const LightPass& pass);

    /// Whoever knows of new places adds them.
    [[nodiscard]] ProbeReach& reach() { return reach_; }
    /// A point among each cluster that is stale.
    [[nodiscard]] std::span<const Vec3> stale_anchors() const { return stale_anchors_; }

    [[nodiscard]] bool is_current(const ProbeName& name) const;
    /// As in its ClusterFate.
    [[nodiscard]] float carried_share(const ProbeName& name) const;

    /// The light of a probe that is current. Its error includes its drift.
    [[nodiscard]] BySource<TracedProbe> keep(const ProbeName& name);
    /// Takes the new light of one that is not, for each source, and adds to that what is carried over.
    void replace(const ProbeName& name, const Vec3& position, std::span<TracedProbe> light);

    /// Once the pass has its scale and all its probes.
    void save();

private:
    struct Light {
        ProbeLight sh;
        float error, cache_noise, cache_bias;
    };

    struct Probes {
        std::vector<std::uint64_t> hashes;
        std::vector<std::uint32_t> clusters;
        std::vector<Light> light;  ///< By probe and by source.

        static void transfer(auto& archive, auto& self) { archive(self.hashes, self.clusters, self.light); }
    };

    struct Traced {
        ProbeName name;
        Vec3 position;
        std::size_t first_light;
    };

    [[nodiscard]] std::string part_name() const { return "probes of " + pass_.name; }
    void forget_unsettled(const LevelEdit& edit, const std::vector<bool>& is_used);
    void survey(const LevelEdit& edit);
    [[nodiscard]] TracedProbe old_light(std::uint32_t probe, std::uint32_t source) const;
    /// Returns `traced_` in runs that lie together.
    [[nodiscard]] std::vector<std::vector<Traced>> runs_of_traced();
    void add_traced(Probes& probes);

    const LightPass& pass_;
    Rebake& rebake_;
    std::uint32_t sources_;
    Probes last_;
    std::unordered_map<std::uint64_t, std::uint32_t> by_hash_;  ///< Those of `last_` that still have their cluster.
    SiteClusters clusters_;
    std::vector<std::vector<ClusterLight>> lights_;  ///< For each of the pass's sources, and each cluster.
    std::vector<ClusterFate> fates_;
    ProbeReach reach_;
    std::vector<Vec3> stale_anchors_;

    std::vector<bool> is_kept_;  ///< For each of `last_`.
    std::vector<Traced> traced_;
    std::vector<Light> traced_light_;
};

}  // namespace libprobe::bake
