#pragma once

#include "solve/cell_reader.hpp"

namespace libprobe::bake {

/// A small bright place that is in view.
struct Glimpse {
    Vector3 point;
    float share;     ///< Of the sphere.
    float radiance;  ///< cd/m^2.
};

/// Casts trial rays at the bright patches of the level that are too small to be met by chance, and that would matter
/// beside the mean `radiance` at `from` if nothing hid them. What they find only guides the rays that count.
[[nodiscard]] std::vector<Glimpse> glimpse_patches(CellReader& reader, const Departure& from, float radiance,
                                                   std::uint64_t seed);

}  // namespace libprobe::bake
