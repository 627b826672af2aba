#pragma once

#include <optional>

#include "unwrap/chart.hpp"
#include "unwrap/clusters.hpp"

namespace libprobe::bake {

/// A cluster with more faces is only projected, since a solve grows faster than its size.
inline constexpr std::size_t most_relaxed_faces = 8192;

/// Lays connected faces flat, with their own area. Unset if they would overlap, or be stretched too far.
[[nodiscard]] std::optional<Chart> flatten_faces(const Topology& topology, const Faces& faces);

}  // namespace libprobe::bake
