#pragma once

// sample_volume() for a volume's grid alone, in vector instructions.

#include <span>

#include "core/volume.hpp"

namespace libprobe::runtime {

// `Light` is RadianceSh, or ProbeLight for a volume with band 2.

template <class Light>
[[nodiscard]] Light sample_grid(const Volume& volume, const Vec3& position) noexcept;

/// `light` has room for each of `positions`.
template <class Light>
void sample_grid(const Volume& volume, std::span<const Vec3> positions, Light* light) noexcept;

}  // namespace libprobe::runtime
