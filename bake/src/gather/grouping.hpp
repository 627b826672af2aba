#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libprobe/types.hpp"

namespace libprobe::bake {

/// Orders `positions` so that each run of `size` lies close together, and returns their old indices.
[[nodiscard]] std::vector<std::uint32_t> group_nearby(std::span<const Vec3> positions, std::size_t size);

}  // namespace libprobe::bake
