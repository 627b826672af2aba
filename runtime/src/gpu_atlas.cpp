#include "gpu_atlas.hpp"

#include <algorithm>
#include <numeric>

#include "core/reflection_probe.hpp"
#include "core/rgb9e5.hpp"
#include "libprobe/runtime/gpu.hpp"

namespace libprobe::runtime {
namespace {

/// The first texel of a level's border, within its tile. libprobe_atlas_texel() in the shader has the same sum.
AtlasPoint level_corner(std::uint32_t resolution, int level) {
    if (level == 0) return {};
    return {resolution + 2, resolution - (resolution >> (level - 1)) + 2 * (level - 1)};
}

AtlasPoint tile_size(const ReflectionProbe& probe) {
    const std::uint32_t side = probe.resolution;
    return {side + side / 2 + 4, std::max(side + 2, level_corner(side, probe.levels()).y)};
}

/// `texel` may lie one step beyond its face.
std::uint32_t bordered_texel(const CubeGrid& grid, std::span<const std::uint32_t> texels, const CubeTexel& texel) {
    const std::size_t index = grid.wrapped_index(texel.face, texel.x, texel.y);
    if (index != CubeGrid::no_texel) return texels[index];
    // Three texels meet at a corner of the cube, and their mean stands in for the fourth.
    const int x = std::clamp(texel.x, 0, grid.size - 1), y = std::clamp(texel.y, 0, grid.size - 1);
    const auto color = [&](int column, int row) {
        return decode_rgb9e5(bordered_texel(grid, texels, {texel.face, column, row}));
    };
    return encode_rgb9e5((color(x, y) + color(texel.x, y) + color(x, texel.y)) * (1.0f / 3));
}

void fill_tile(GpuAtlas& atlas, const AtlasPoint& tile, const ReflectionProbe& probe) {
    for (int level = 0; level < probe.levels(); ++level) {
        const CubeGrid grid = probe.grid(level);
        const std::span<const std::uint32_t> texels = probe.level_texels(level);
        const AtlasPoint corner = level_corner(probe.resolution, level);
        for (int face = 0; face < cube_faces; ++face) {
            for (int y = -1; y <= grid.size; ++y) {
                const std::size_t row = std::size_t{atlas.height} * face + tile.y + corner.y + (y + 1);
                std::uint32_t* out = &atlas.texels[row * atlas.width + tile.x + corner.x];
                for (int x = -1; x <= grid.size; ++x) *out++ = bordered_texel(grid, texels, {face, x, y});
            }
        }
    }
}

}  // namespace

AtlasLayout lay_out_atlas(const BakedLevel& level) {
    const auto& probes = level.reflection_probes;
    std::vector<std::size_t> largest_first(probes.size());
    std::iota(largest_first.begin(), largest_first.end(), 0);
    std::stable_sort(largest_first.begin(), largest_first.end(),
                     [&](std::size_t a, std::size_t b) { return probes[a]->resolution > probes[b]->resolution; });
    double area = 0;
    for (const auto& probe : probes) area += static_cast<double>(tile_size(*probe).x) * tile_size(*probe).y;

    // Shelves, each as long as the side of a square of that area.
    AtlasLayout layout{.tiles = std::vector<AtlasPoint>(probes.size())};
    AtlasPoint next;
    for (const std::size_t i : largest_first) {
        const AtlasPoint size = tile_size(*probes[i]);
        if (next.x > 0 && next.x + size.x > std::sqrt(area)) next = {0, layout.size.y};
        layout.tiles[i] = next;
        next.x += size.x;
        layout.size = {std::max(layout.size.x, next.x), std::max(layout.size.y, next.y + size.y)};
    }
    return layout;
}

GpuAtlas gpu_atlas(const ProbeSet& probes) {
    const BakedLevel& level = *probes.snapshot();
    const AtlasLayout layout = lay_out_atlas(level);
    GpuAtlas atlas{layout.size.x, layout.size.y};
    atlas.texels.resize(std::size_t{GpuAtlas::layers} * atlas.width * atlas.height);
    for (std::size_t i = 0; i < layout.tiles.size(); ++i)
        fill_tile(atlas, layout.tiles[i], *level.reflection_probes[i]);
    return atlas;
}

bool same_atlas(const ProbeSet& a, const ProbeSet& b) noexcept {
    return a.snapshot()->reflection_probes == b.snapshot()->reflection_probes;
}

}  // namespace libprobe::runtime
