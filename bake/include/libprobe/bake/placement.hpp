#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "libprobe/types.hpp"

namespace libprobe::bake {

/// A box to fill with light probes, from end to end.
struct VolumePlacement {
    std::string name;
    Box bounds;
    /// Metres between probes, > 0, adjusted to fit the box. Halving it costs 8 times the memory and bake time.
    float spacing = 1;
    std::optional<std::array<std::uint32_t, 3>> counts;  ///< Probes along each axis, in place of `spacing`.
};

struct ReflectionPlacement {
    Vec3 position;
    std::uint32_t resolution = 256;  ///< Texels along the edge of a face: a power of two, up to 2048.
    std::optional<Box> box;          ///< The room that it reflects. Without one, all it sees is infinitely far away.
};

}  // namespace libprobe::bake
