#pragma once

// sample_volume() for a volume's grid alone, in vector instructions.

#include <span>

#include "core/volume.hpp"

namespace libprobe::runtime {

[[nodiscard]] RadianceSh sample_grid(const Volume& volume, const Vec3& position) noexcept;

/// `light` is at least as long as `positions`.
void sample_grid(const Volume& volume, std::span<const Vec3> positions, std::span<RadianceSh> light) noexcept;

}  // namespace libprobe::runtime
