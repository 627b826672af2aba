#include <map>

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "core/lightmap_chunks.hpp"
#include "core/volume_blend.hpp"
#include "encode/encode.hpp"
#include "io/images.hpp"
#include "libprobe/bake/inspect.hpp"
#include "math/disjoint_sets.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {

Snapshot no_light() {
    return std::make_shared<BakedLevel>();
}

Snapshot packed(const Snapshot& light, unsigned threads) {
    ThreadScheduler scheduler(threads);
    auto result = std::make_shared<BakedLevel>(*light);
    for (auto& volume : result->volumes) {
        const bool has_float_bricks = volume->bricks && !volume->bricks->codebooks;
        if (volume->light.codebooks && !has_float_bricks) continue;
        Volume small = volume->light.codebooks ? *volume : pack_volume(*volume, scheduler).volume;
        if (has_float_bricks) small.bricks = pack_bricks(*small.bricks, scheduler);
        volume = std::make_shared<Volume>(std::move(small));
    }
    return result;
}

Snapshot without_leak_data(const Snapshot& light) {
    auto result = std::make_shared<BakedLevel>(*light);
    for (auto& volume : result->volumes) {
        if (!volume->layout.leak && !volume->bricks) continue;
        auto plain = std::make_shared<Volume>(*volume);
        plain->layout.leak = nullptr;
        if (plain->bricks) {
            auto regions = plain->bricks->regions;
            for (auto& region : regions) {
                const auto copy = std::make_shared<BrickRegion>(*region);
                copy->layout.leak = nullptr;
                region = copy;
            }
            plain->bricks = std::make_shared<Bricks>(plain->bricks->table, std::move(regions));
        }
        volume = plain;
    }
    return result;
}

Snapshot without_lightmaps(const Snapshot& light) {
    auto result = std::make_shared<BakedLevel>(*light);
    result->lightmaps = nullptr;
    return result;
}

std::shared_ptr<const Lightmaps> lightmaps_of(const Snapshot& light) {
    return light->lightmaps;
}

bool lightmaps_fit(const Snapshot& light, const Scene& scene) {
    return !light->lightmaps || light->lightmaps->geometry_hash == geometry_hash(scene);
}

std::pair<std::size_t, std::size_t> time_of_day_groups(const Snapshot& light) {
    if (!light->groups || !light->groups->sun_path) return {};
    const SunPath& path = *light->groups->sun_path;
    return {path.first_group, path.first_group + path.steps + 1};
}

float mean_spacing(const Grid& grid) {
    return coarseness(grid);
}

std::vector<std::uint32_t> chart_numbers(const LightmapMesh& mesh) {
    // Vertices that were split for a normal or a texture still lie together in their chart.
    std::map<std::array<float, 2>, std::uint32_t> first_at;
    const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
    DisjointSets sets(count);
    for (std::uint32_t i = 0; i < count; ++i) sets.join(first_at.try_emplace(mesh.vertices[i].uv, i).first->second, i);
    for (const auto& [a, b, c] : mesh.triangles) sets.join(a, b), sets.join(a, c);
    std::vector<std::uint32_t> numbers(count);
    for (std::uint32_t i = 0; i < count; ++i) numbers[i] = sets.root(i);
    return numbers;
}

std::vector<std::byte> png_file(const Image& image) {
    return encode_png(image);
}

}  // namespace libprobe::bake
