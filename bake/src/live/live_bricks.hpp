#pragma once

#include "bricks/brick_store.hpp"
#include "live/live_sites.hpp"

namespace libprobe::bake {

/// The bricks of a live volume. They stay where the bake put them, and their probes are guarded and traced anew.
class LiveBricks {
public:
    using Visit = std::function<void(std::uint32_t probe)>;

    /// Appends its probes to `sites`, and takes and gives their numbers there. Throws Error unless all are loaded.
    LiveBricks(std::shared_ptr<const Bricks> baked, LiveSites& sites);

    [[nodiscard]] Vec3 position(std::uint32_t probe, const std::array<std::int8_t, 3>& steps = {}) const;
    /// Those within `cells` of `region`, some of them twice.
    void for_each_near(const Bounds& region, float cells, const Visit& visit) const;
    /// The probe and those around it.
    void for_each_neighbour(std::uint32_t probe, const Visit& visit) const;

    [[nodiscard]] GuardedProbe guard(const Space& space, std::uint32_t probe) const;
    [[nodiscard]] GuardedExtras find_extras(const Space& space, const LiveSites& sites, std::uint32_t probe) const;

    enum class Change : std::uint8_t { none, light, layout };
    void note(std::uint32_t probe, Change change);
    /// Makes the regions that have changed anew, as floats. It only pauses.
    [[nodiscard]] Stages publish(LiveSites& sites);
    [[nodiscard]] const std::shared_ptr<const Bricks>& published() const { return published_; }

private:
    [[nodiscard]] const BrickLattice& lattice() const { return published_->lattice(); }
    [[nodiscard]] const BrickKey& key_of(std::uint32_t probe) const { return keys_[probe - first_]; }
    [[nodiscard]] Stages lay_out(const LiveSites& sites, BrickRegion& region) const;
    [[nodiscard]] Stages light_up(LiveSites& sites, BrickRegion& region) const;

    std::shared_ptr<const Bricks> published_;
    std::uint32_t first_;
    BrickStore numbers_;  ///< With no extra probes and no light, so that its ids count the lattice probes.
    std::vector<BrickKey> keys_;
    std::vector<Change> changes_;  ///< For each region.
};

}  // namespace libprobe::bake
