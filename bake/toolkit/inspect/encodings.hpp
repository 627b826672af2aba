#pragma once

#include <cstddef>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::bake {

/// The same level with 32 bits a probe. 0 threads: one for each core.
[[nodiscard]] Snapshot packed(const BakedLevel& level, unsigned threads);

/// The same light, interpolated with no leak guard.
[[nodiscard]] Snapshot without_leak_data(const BakedLevel& level);

/// Whether the lightmaps of `level`, if it has any, are for `scene`, which was loaded for a bake with lightmaps.
[[nodiscard]] bool lightmaps_fit(const BakedLevel& level, const Scene& scene);

/// The bytes of a PNG file, for save(). Row 0 is the top.
[[nodiscard]] std::vector<std::byte> png_file(const Image& image);

}  // namespace libprobe::bake
