#pragma once

// sample_volume() in vector instructions.

#include "grid_sampler.hpp"

namespace libprobe::runtime {

// As sample_grid(), for a volume that has bricks.

template <class Light>
[[nodiscard]] Light sample_bricks(const Volume& volume, const Vec3& position) noexcept;
template <class Light>
void sample_bricks(const Volume& volume, std::span<const Vec3> positions, Light* light) noexcept;

template <class Light>
[[nodiscard]] Light sample_vectorized(const Volume& volume, const Vec3& position) noexcept {
    return volume.bricks ? sample_bricks<Light>(volume, position) : sample_grid<Light>(volume, position);
}

}  // namespace libprobe::runtime
