#pragma once

#include "unwrap/topology.hpp"

namespace libprobe::bake {

using Faces = std::vector<std::uint32_t>;  ///< In rising order.

/// Groups `faces` into connected pieces of at most `most_faces` that should each lie flat. They end at creases, where
/// the light jumps, unless what lies beyond is too narrow for texels of its own.
[[nodiscard]] std::vector<Faces> cluster_faces(const Topology& topology, const Faces& faces, std::size_t most_faces);

/// The place of `face` in `faces`, or Topology::none.
[[nodiscard]] inline std::uint32_t place_in(const Faces& faces, std::uint32_t face) {
    if (face < faces.size() && faces[face] == face) return face;
    const auto found = std::ranges::lower_bound(faces, face);
    return found != faces.end() && *found == face ? static_cast<std::uint32_t>(found - faces.begin()) : Topology::none;
}

}  // namespace libprobe::bake
