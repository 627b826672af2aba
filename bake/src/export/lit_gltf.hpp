#pragma once

#include <filesystem>

#include "core/lightmap_chunks.hpp"

namespace libprobe::bake {

/// The .glb of a level with its lightmap coordinates. Throws Error if `scene` is not the one that was baked.
[[nodiscard]] std::vector<std::byte> encode_lit_gltf(const std::filesystem::path& scene,
                                                     const BakedLightmaps& lightmaps,
                                                     std::vector<std::string>& warnings);

}  // namespace libprobe::bake
