#pragma once

#include <functional>

#include "bricks/keys.hpp"
#include "core/packed_region.hpp"
#include "encode/probe_packer.hpp"

namespace libprobe::bake {

/// A lattice probe, and then its extra ones.
struct ProbeEntries {
    std::array<PackedRegion::Probe, 1 + LeakData::max_extras_per_probe> entries;

    [[nodiscard]] std::span<const PackedRegion::Probe> all() const {
        return std::span(entries).first(1 + entries[0].extras);
    }
};

/// The bricks of a volume while they are being made. Each probe is there once, however many bricks share it.
class BrickStore {
public:
    /// Indices into `probes` and `light`.
    using Ids = std::array<std::uint32_t, Brick::probes>;

    std::vector<PackedRegion::Probe> probes;  ///< Extra probes come right after their own.
    VolumeLight light;                        ///< Whoever adds probes adds this too.

    /// Calls `new_probe(key)` for the ProbeEntries of each probe that no neighbour has brought.
    void add(const BrickKey& brick, const std::function<ProbeEntries(const BrickKey&)>& new_probe);

    [[nodiscard]] const KeyMap<Ids>& bricks() const { return bricks_; }
    /// Brick::none if no brick holds it.
    [[nodiscard]] std::uint32_t find_probe(const BrickKey& probe) const;
    [[nodiscard]] ProbeEntries entries(std::uint32_t id) const;

    /// For each probe from `first` on, by their indices less `first`.
    [[nodiscard]] std::vector<ProbesBefore> probes_before(std::size_t first) const;

    // Of some of its bricks, which are sorted and lie in one region.

    /// In the order of stored_numbers().
    [[nodiscard]] std::vector<std::uint32_t> stored_ids(std::span<const Brick> bricks) const;
    [[nodiscard]] BrickRegion region(const BrickLattice& lattice, std::vector<Brick> bricks) const;

    /// Without the light.
    static void transfer(auto& archive, auto& self) { archive(self.probes, self.bricks_); }

private:
    KeyMap<Ids> bricks_;
};

}  // namespace libprobe::bake
