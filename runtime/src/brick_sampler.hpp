#pragma once

// sample_volume() in vector instructions.

#include "grid_sampler.hpp"

namespace libprobe::runtime {

/// For a volume that has bricks.
[[nodiscard]] RadianceSh sample_bricks(const Volume& volume, const Vec3& position) noexcept;
/// `light` is at least as long as `positions`.
void sample_bricks(const Volume& volume, std::span<const Vec3> positions, std::span<RadianceSh> light) noexcept;

[[nodiscard]] inline RadianceSh sample_vectorized(const Volume& volume, const Vec3& position) noexcept {
    return volume.bricks ? sample_bricks(volume, position) : sample_grid(volume, position);
}

}  // namespace libprobe::runtime
