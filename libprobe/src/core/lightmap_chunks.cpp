#include "core/lightmap_chunks.hpp"

#include <algorithm>
#include <cmath>

namespace libprobe {
namespace {

struct AtlasHeader {
    std::uint64_t geometry_hash;
    std::uint32_t excluded_nodes, pages, meshes, instances;
};

struct AtlasMeshHeader {
    std::uint32_t vertices, triangles, first_sheet_triangle, first_back_vertex;
};

struct AtlasInstanceFields {
    std::uint32_t instance, node, primitive, copy, mesh, page;
    std::array<float, 2> scale, offset;
};

struct AtlasPageHeader {
    std::uint32_t width, height;
    LightmapFormat format;
    float scale;
    std::uint32_t levels, has_slopes;
};

/// In place of a vertex's source: its three sources and their weights follow.
constexpr std::uint32_t blended_source = UINT32_MAX;

template <std::size_t N>
bool are_finite(const std::array<float, N>& values) {
    return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

bool has_short_indices(std::size_t vertices) {
    return vertices <= UINT16_MAX;
}

void write_lightmap_mesh(const LightmapMesh& mesh, ByteWriter& out) {
    out.write(AtlasMeshHeader{static_cast<std::uint32_t>(mesh.vertices.size()),
                              static_cast<std::uint32_t>(mesh.triangles.size()), mesh.first_sheet_triangle,
                              mesh.first_back_vertex});
    for (const auto& [sources, weights, uv] : mesh.vertices) {
        const bool is_original = weights == LightmapVertex{}.weights;
        out.write(uv);
        out.write(is_original ? sources[0] : blended_source);
        if (!is_original) out.write(sources), out.write(weights);
    }
    if (!has_short_indices(mesh.vertices.size())) return out.write_array(mesh.triangles);
    for (const auto& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) out.write(static_cast<std::uint16_t>(vertex));
    }
}

bool read_lightmap_mesh(ByteReader& in, LightmapMesh& mesh) {
    const auto header = in.read<AtlasMeshHeader>();
    mesh.first_sheet_triangle = header.first_sheet_triangle;
    mesh.first_back_vertex = header.first_back_vertex;
    while (mesh.vertices.size() < header.vertices && in.ok()) {
        auto& [sources, weights, uv] = mesh.vertices.emplace_back();
        uv = in.read<std::array<float, 2>>();
        sources.fill(in.read<std::uint32_t>());
        if (sources[0] == blended_source)
            sources = in.read<std::array<std::uint32_t, 3>>(), weights = in.read<std::array<float, 3>>();
        if (!are_finite(uv) || !are_finite(weights)) return false;
    }
    while (mesh.triangles.size() < header.triangles && in.ok()) {
        for (std::uint32_t& vertex : mesh.triangles.emplace_back()) {
            vertex = has_short_indices(header.vertices) ? in.read<std::uint16_t>() : in.read<std::uint32_t>();
            if (vertex >= header.vertices) return false;
        }
    }
    return header.first_sheet_triangle <= header.triangles && header.first_back_vertex <= header.vertices;
}

}  // namespace

std::size_t lightmap_level_words(const LightmapPage& page, std::size_t level) {
    const std::size_t width = page.width >> level, height = page.height >> level;
    return page.format == LightmapFormat::bc6h ? 4 * ((width + 3) / 4) * ((height + 3) / 4) : width * height;
}

void write_lightmap_layout(const BakedLightmaps& lightmaps, ByteWriter& out) {
    const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
    out.write(AtlasHeader{lightmaps.geometry_hash, count(lightmaps.excluded_nodes), count(lightmaps.pages),
                          count(lightmaps.meshes), count(lightmaps.instances)});
    for (const std::string& pattern : lightmaps.excluded_nodes) out.write_text(pattern);
    for (const LightmapMesh& mesh : lightmaps.meshes) write_lightmap_mesh(mesh, out);
    for (const auto& [name, instance, node, primitive, copy, mesh, page, scale, offset] : lightmaps.instances) {
        out.write(AtlasInstanceFields{instance, node, primitive, copy, mesh, page, scale, offset});
        out.write_text(name);
    }
}

std::optional<BakedLightmaps> read_lightmap_layout(ByteReader& in, std::uint32_t& page_count) {
    const auto header = in.read<AtlasHeader>();
    page_count = header.pages;
    BakedLightmaps lightmaps;
    lightmaps.geometry_hash = header.geometry_hash;
    while (lightmaps.excluded_nodes.size() < header.excluded_nodes && in.ok())
        lightmaps.excluded_nodes.push_back(in.read_text());
    while (lightmaps.meshes.size() < header.meshes && in.ok()) {
        if (!read_lightmap_mesh(in, lightmaps.meshes.emplace_back())) return std::nullopt;
    }
    while (lightmaps.instances.size() < header.instances && in.ok()) {
        const auto [instance, node, primitive, copy, mesh, page, scale, offset] = in.read<AtlasInstanceFields>();
        if (mesh >= header.meshes || page >= header.pages || !are_finite(scale) || !are_finite(offset))
            return std::nullopt;
        lightmaps.instances.push_back({in.read_text(), instance, node, primitive, copy, mesh, page, scale, offset});
    }
    if (!in.finished()) return std::nullopt;
    return lightmaps;
}

void write_lightmap_page(const LightmapPage& page, ByteWriter& out) {
    out.write(AtlasPageHeader{page.width, page.height, page.format, page.scale,
                              static_cast<std::uint32_t>(page.levels.size()), page.slopes.empty() ? 0U : 1U});
    for (const auto& level : page.levels) out.write_array(level);
    for (const auto& level : page.slopes) out.write_array(level);
}

std::optional<LightmapPage> read_lightmap_page(ByteReader& in) {
    const auto header = in.read<AtlasPageHeader>();
    if (header.format > LightmapFormat::bc6h || header.levels == 0 || header.levels > 1 + most_lightmap_mips ||
        header.has_slopes > 1 || !std::isnormal(header.scale) || header.scale < 0)
        return std::nullopt;
    for (const std::uint32_t side : {header.width, header.height}) {
        if (side == 0 || side > largest_lightmap_page || side % std::max(4U, 1U << (header.levels - 1)) != 0)
            return std::nullopt;
    }
    LightmapPage page{header.width, header.height, header.format, header.scale};
    for (std::uint32_t level = 0; level < header.levels; ++level)
        page.levels.push_back(in.read_array<std::uint32_t>(lightmap_level_words(page, level)));
    for (std::uint32_t level = 0; level < header.has_slopes * header.levels; ++level)
        page.slopes.push_back(in.read_array<std::uint32_t>(std::size_t{3} * page.width * page.height >> 2 * level));
    if (!in.finished()) return std::nullopt;
    return page;
}

}  // namespace libprobe
