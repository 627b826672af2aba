#pragma once

// A level's lightmaps, as a game uploads them. docs/lightmaps.md shows how to draw with them.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace libprobe {

enum class LightmapFormat : std::uint32_t {
    rgb9e5,  ///< A word for each texel.
    bc6h,    ///< Unsigned. Four words for each block of 4 x 4 texels.
};

/// One texture of the atlas. Row 0 is at v = 0.
struct LightmapPage {
    std::uint32_t width = 0, height = 0;  ///< Multiples of 4, and of 2 to the power of the last level.
    LightmapFormat format = LightmapFormat::rgb9e5;
    float scale = 1;  ///< A texel times this is the irradiance in lux, for the interpolated vertex normal.
    std::vector<std::vector<std::uint32_t>> levels;  ///< The mip levels, largest first.
    /// Empty unless the bake was directional. For each level, three layers of signed RGBA8: the relative change of the
    /// irradiance with the normal's x, y and z in world space, over `lightmap_slope_range`.
    std::vector<std::vector<std::uint32_t>> slopes;
    /// Empty unless a light has an occlusion channel. For each level, RGBA8: the share of each channel's light that
    /// reaches the texel.
    std::vector<std::vector<std::uint32_t>> occlusion;
};

inline constexpr float lightmap_slope_range = 4;

/// Its attributes are the weighted sum of those of three vertices of the original mesh. The first weight is 1, unless
/// the vertex lies where a triangle was cut.
struct LightmapVertex {
    std::array<std::uint32_t, 3> sources{};
    std::array<float, 3> weights{1, 0, 0};
    std::array<float, 2> uv{};
};

/// What to draw in place of an original mesh, or of its part on one page.
struct LightmapMesh {
    std::vector<LightmapVertex> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// From here on, the triangles are the two sides of sheets. Cull their back faces, whatever the material says.
    std::uint32_t first_sheet_triangle = 0;
    /// From here on, the vertices are of the backs of those sheets. Negate their normals and tangents.
    std::uint32_t first_back_vertex = 0;
};

/// One draw. An original instance that is too large for a page has several.
struct LightmapInstance {
    std::string name;            ///< Of its node.
    std::uint32_t instance = 0;  ///< Index into bake::Scene::instances.
    /// In the glTF file: the node, the primitive of its mesh, and which of the node's GPU instances this is.
    std::uint32_t node = 0, primitive = 0, copy = 0;
    std::uint32_t mesh = 0, page = 0;
    std::array<float, 2> scale{1, 1}, offset{};  ///< The page is read at uv * scale + offset.
};

/// An instance of the level that is not listed takes its light from the probes.
struct Lightmaps {
    std::vector<LightmapPage> pages;
    std::vector<LightmapMesh> meshes;
    std::vector<LightmapInstance> instances;
};

}  // namespace libprobe
