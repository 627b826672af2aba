#pragma once

#include <optional>

#include "core/bytes.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe {

inline constexpr std::uint32_t largest_lightmap_page = 16384, most_lightmap_mips = 4;

struct BakedLightmaps : Lightmaps {
    /// Of the vertices that the meshes refer to, in their order.
    std::uint64_t geometry_hash = 0;
    /// The `exclude_nodes` of a bake of version 0.2, which has no record of its settings.
    std::vector<std::string> excluded_nodes;
};

/// Words in one mip level.
[[nodiscard]] std::size_t lightmap_level_words(const LightmapPage& page, std::size_t level);

/// All but the pages, of which it holds only the number.
void write_lightmap_layout(const BakedLightmaps& lightmaps, ByteWriter& out);
void write_lightmap_page(const LightmapPage& page, ByteWriter& out);

// Each is unset for a malformed chunk.

[[nodiscard]] std::optional<BakedLightmaps> read_lightmap_layout(ByteReader& in, std::uint32_t& page_count);
[[nodiscard]] std::optional<LightmapPage> read_lightmap_page(ByteReader& in);

}  // namespace libprobe
