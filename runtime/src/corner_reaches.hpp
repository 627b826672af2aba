#pragma once

// Reach::at() for the eight corners of a cell at once, which is most of the cost of a guarded query.

#include "core/leak_data.hpp"

namespace libprobe::runtime {

/// From the index of a cell's corner 0 to that of each corner.
using CornerOffsets = std::array<std::size_t, 8>;

/// `fraction` is that of a CellPoint, and `sharpness` takes the place of the leak data's.
using CornerReachKernel = void (*)(const LeakData& leak, std::size_t first, const CornerOffsets& offsets,
                                   const std::array<float, 4>& fraction, float sharpness,
                                   std::array<float, 8>& reaches);

void portable_corner_reaches(const LeakData& leak, std::size_t first, const CornerOffsets& offsets,
                             const std::array<float, 4>& fraction, float sharpness, std::array<float, 8>& reaches);

/// For this processor. They differ only by rounding.
[[nodiscard]] CornerReachKernel fastest_corner_reaches() noexcept;

}  // namespace libprobe::runtime
