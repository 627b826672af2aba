#include "live/live_sites.hpp"

#include "bricks/brick_guard.hpp"

namespace libprobe::bake {

void LiveSites::take(std::uint32_t probe, const VolumeLayout& layout, const VolumeLight& baked, std::uint32_t index,
                     float sharpening) {
    light[probe] = baked[index];
    if (!layout.leak) return;
    const LeakData& leak = *layout.leak;
    const Displacement* moved = leak.displacement(index);
    guards[probe] = to_guarded({leak.reach(index), moved != nullptr ? moved->steps : Displacement{}.steps},
                               leak.sharpness * sharpening);
    GuardedExtras& own = extras[probe] = {};
    for (std::size_t i = leak.extras_from(index); i < leak.extras.size() && leak.extras[i].place.probe == index; ++i) {
        own.probes[own.count++] = {leak.extras[i].reach, leak.extras[i].place.steps};
        light_at(probe, own.count) = baked[layout.grid.size() + i];
    }
}

}  // namespace libprobe::bake
