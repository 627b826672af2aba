#pragma once

// The leak guard for bricks. A probe is guarded as the middle of a grid of 3 x 3 x 3, and so comes out the same
// whichever bricks hold it.

#include "bricks/kept_bricks.hpp"
#include "guard/guard.hpp"

namespace libprobe::bake {

/// The middle probe of that grid.
inline constexpr std::uint32_t middle_probe = 13;

[[nodiscard]] Grid grid_around(const BrickLattice& lattice, const BrickKey& probe);
[[nodiscard]] Vec3 site_of(const BrickLattice& lattice, const BrickKey& probe, const std::array<std::int8_t, 3>& steps);

/// A probe that no query can reach counts as buried.
[[nodiscard]] GuardedProbe guard_brick_probe(const Space& space, const BrickLattice& lattice, const BrickKey& probe,
                                             BurialMemory* burials = nullptr);
/// `guard_of` gives that of the probe, and of each of its 26 neighbours.
[[nodiscard]] GuardedExtras find_brick_extras(const Space& space, const BrickLattice& lattice, const BrickKey& probe,
                                              const std::function<GuardedProbe(const BrickKey&)>& guard_of);

/// With the kind and the clipped cells that follow from its reach.
[[nodiscard]] GuardedProbe to_guarded(const ProbeGuard& guard, float sharpness);
[[nodiscard]] ProbeEntries to_entries(const GuardedProbe& probe, const GuardedExtras& extras);

/// Guards the probes of bricks that are about to join a store.
class BrickGuard {
public:
    /// Keeps references to all but `space`. `kept` may be null.
    BrickGuard(const Space& space, const BrickLattice& lattice, const BrickStore& store, const KeptBricks* kept)
        : space_(space), lattice_(lattice), store_(store), kept_(kept) {}

    void prepare(std::span<const BrickKey> bricks, Scheduler& scheduler);
    /// Of a probe of the store, or of the bricks last prepared. Any other is unguarded.
    [[nodiscard]] ProbeEntries entries(const BrickKey& probe) const;

private:
    /// From the store, or from the last bake.
    [[nodiscard]] std::optional<ProbeEntries> known(const BrickKey& probe) const;
    void guard_all(std::span<const BrickKey> probes, Scheduler& scheduler);
    [[nodiscard]] GuardedProbe guard_of(const BrickKey& probe) const;

    Space space_;
    const BrickLattice& lattice_;
    const BrickStore& store_;
    const KeptBricks* kept_;
    /// Also of the probes around the bricks, which the search for extra probes needs and later bricks may take.
    KeyMap<GuardedProbe> guards_;
    KeyMap<GuardedExtras> extras_;
};

}  // namespace libprobe::bake
