#pragma once

#include "bricks/refinement.hpp"

namespace libprobe::bake {

/// The bricks that any light group needs in one volume. Each group is refined by itself. In a brick that it did not
/// need, it has the light that its own coarser ones give, and so is traced only where that was not good enough.
class BrickUnion {
public:
    /// Keeps a reference to `lattice`.
    explicit BrickUnion(const BrickLattice& lattice) : lattice_(lattice) {}

    void add(const BrickStore& own);

    /// Where entry `id` of the store is traced.
    [[nodiscard]] Vec3 position(std::uint32_t id) const;
    /// The light there of a group whose bricks are in `own`, and in `volume` with its grid.
    [[nodiscard]] ProbeLight light(std::uint32_t id, const BrickStore& own, const Volume& volume) const;

    BrickStore store;  ///< Whoever uses it sets its light.

private:
    const BrickLattice& lattice_;
    std::vector<BrickKey> keys_;  ///< Of each entry. An extra probe has that of its own.
};

}  // namespace libprobe::bake
