#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "libprobe/types.hpp"

namespace libprobe {

/// A lattice of probes from `bounds.min` to `bounds.max`, both included. Indices run x fastest, then y, then z.
/// Along an axis with a count of 1 the probe lies midway between the ends.
struct Grid {
    Box bounds;
    std::array<std::uint32_t, 3> counts{1, 1, 1};

    [[nodiscard]] constexpr std::size_t size() const noexcept { return std::size_t{counts[0]} * counts[1] * counts[2]; }

    /// Metres between neighbours along `axis`; 0 where the count is 1.
    [[nodiscard]] constexpr float spacing(int axis) const noexcept {
        return counts[axis] > 1 ? (bounds.max[axis] - bounds.min[axis]) / static_cast<float>(counts[axis] - 1) : 0.0f;
    }

    /// The lattice point of probe `index`, which is less than size().
    [[nodiscard]] constexpr Vec3 position(std::size_t index) const noexcept {
        Vec3 point;
        for (int axis = 0; axis < 3; ++axis) {
            const double t = counts[axis] > 1 ? static_cast<double>(index % counts[axis]) / (counts[axis] - 1) : 0.5;
            point[axis] = static_cast<float>(bounds.min[axis] * (1 - t) + bounds.max[axis] * t);
            index /= counts[axis];
        }
        return point;
    }

    bool operator==(const Grid&) const = default;
};

}  // namespace libprobe
