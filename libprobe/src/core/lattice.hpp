#pragma once

// Finds the cell of a grid that holds a point.

#include <algorithm>

#include "libprobe/grid.hpp"

namespace libprobe {

using LatticeCoordinates = std::array<std::uint32_t, 3>;

/// A point's place in a grid. Corner k of its cell is one step along x if bit 0 of k is set, y for bit 1, z for bit 2.
struct CellPoint {
    std::uint32_t first = 0;  ///< The probe at corner 0.
    Vec3 fraction;            ///< From corner 0 to corner 7, in [0, 1].

    /// From corner `k` to the point, in cells.
    [[nodiscard]] Vec3 from_corner(unsigned k) const noexcept {
        return {fraction.x - (k & 1), fraction.y - (k >> 1 & 1), fraction.z - (k >> 2)};
    }

    [[nodiscard]] float trilinear_weight(unsigned k) const noexcept {
        return (k & 1 ? fraction.x : 1 - fraction.x) * (k & 2 ? fraction.y : 1 - fraction.y) *
               (k & 4 ? fraction.z : 1 - fraction.z);
    }
};

/// What queries need of a Grid, worked out once. The fourth value of each array is 0, for vector loads.
struct Lattice {
    std::array<float, 4> origin{}, cells_per_metre{};
    std::array<float, 4> last_probe{}, last_cell{};  ///< Coordinates.
    /// From a probe's index to that of its neighbour; 0 along an axis with a count of 1.
    std::array<std::uint32_t, 3> strides{};

    explicit Lattice(const Grid& grid) noexcept {
        std::uint32_t stride = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const std::uint32_t count = grid.counts[axis];
            origin[axis] = grid.bounds.min[axis];
            cells_per_metre[axis] = grid.spacing(axis) > 0 ? 1 / grid.spacing(axis) : 0;
            last_probe[axis] = static_cast<float>(count - 1);
            last_cell[axis] = std::max(0.0f, last_probe[axis] - 1);
            strides[axis] = count > 1 ? stride : 0;
            stride *= count;
        }
    }

    /// Clamps to the grid. A coordinate that is not a number goes to the low end.
    [[nodiscard]] CellPoint locate(const Vec3& position) const noexcept {
        CellPoint point;
        for (int axis = 0; axis < 3; ++axis) {
            const float unclamped = (position[axis] - origin[axis]) * cells_per_metre[axis];
            const float at = unclamped > 0 ? std::min(unclamped, last_probe[axis]) : 0.0f;
            const auto cell = static_cast<std::uint32_t>(std::min(at, last_cell[axis]));
            point.first += cell * strides[axis];
            point.fraction[axis] = at - static_cast<float>(cell);
        }
        return point;
    }

    /// The probe at corner `k` of the cell whose corner 0 is `first`.
    [[nodiscard]] std::uint32_t corner(std::uint32_t first, unsigned k) const noexcept {
        return first + (k & 1) * strides[0] + (k >> 1 & 1) * strides[1] + (k >> 2) * strides[2];
    }
};

[[nodiscard]] inline LatticeCoordinates lattice_coordinates(const Grid& grid, std::uint32_t index) noexcept {
    return {index % grid.counts[0], index / grid.counts[0] % grid.counts[1], index / grid.counts[0] / grid.counts[1]};
}

[[nodiscard]] inline std::uint32_t lattice_index(const Grid& grid, const LatticeCoordinates& at) noexcept {
    return at[0] + grid.counts[0] * (at[1] + grid.counts[1] * at[2]);
}

}  // namespace libprobe
