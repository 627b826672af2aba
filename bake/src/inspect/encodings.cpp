#include "inspect/encodings.hpp"

#include "core/baked_level.hpp"
#include "encode/encode.hpp"
#include "io/images.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {

Snapshot packed(const BakedLevel& level, unsigned threads) {
    ThreadScheduler scheduler(threads);
    auto result = std::make_shared<BakedLevel>(level);
    for (auto& volume : result->volumes) {
        if (!volume->light.codebooks) volume = pack_volume(*volume, scheduler).volume;
    }
    return result;
}

Snapshot without_leak_data(const BakedLevel& level) {
    auto result = std::make_shared<BakedLevel>(level);
    for (auto& volume : result->volumes) {
        if (!volume->layout.leak) continue;
        auto plain = std::make_shared<Volume>(*volume);
        plain->layout.leak = nullptr;
        volume = plain;
    }
    return result;
}

std::vector<std::byte> png_file(const Image& image) {
    return encode_png(image);
}

}  // namespace libprobe::bake
