#include "inspect/encodings.hpp"

#include "core/baked_level.hpp"
#include "core/lightmap_chunks.hpp"
#include "encode/encode.hpp"
#include "io/images.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {

Snapshot packed(const BakedLevel& level, unsigned threads) {
    ThreadScheduler scheduler(threads);
    auto result = std::make_shared<BakedLevel>(level);
    for (auto& volume : result->volumes) {
        const bool has_float_bricks = volume->bricks && !volume->bricks->codebooks;
        if (volume->light.codebooks && !has_float_bricks) continue;
        Volume small = volume->light.codebooks ? *volume : pack_volume(*volume, scheduler).volume;
        if (has_float_bricks) small.bricks = pack_bricks(*small.bricks, scheduler);
        volume = std::make_shared<Volume>(std::move(small));
    }
    return result;
}

Snapshot without_leak_data(const BakedLevel& level) {
    auto result = std::make_shared<BakedLevel>(level);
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

bool lightmaps_fit(const BakedLevel& level, const Scene& scene) {
    return !level.lightmaps || level.lightmaps->geometry_hash == geometry_hash(scene);
}

std::vector<std::byte> png_file(const Image& image) {
    return encode_png(image);
}

}  // namespace libprobe::bake
