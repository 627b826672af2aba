#include "bricks/size_ledger.hpp"

#include "core/brick_chunks.hpp"

namespace libprobe::bake {

bool SizeLedger::book(const BrickKey& brick, const BrickStore& store, const BrickGuard& guard) {
    constexpr std::size_t brick_bytes = 16, guard_bytes = 1, move_bytes = 3, reference_bytes = 2;
    const auto region_of = [&](const BrickKey& key) { return key.above(region_level_ - key.level); };
    Account& region = regions_[region_of(brick)];
    Reaches added;
    std::uint64_t bytes =
        brick_bytes + (spent_ == 0 ? directory_overhead : 0) + (region.bricks == 0 ? region_overhead : 0);
    for (std::uint32_t i = 0; i < Brick::probes; ++i) {
        const BrickKey probe = Brick::probe_key(brick, i);
        if (any_holder(probe, [&](const BrickKey& other, std::uint32_t) {
                return region_of(other) == region_of(brick) && store.bricks().contains(other);
            }))
            continue;
        const ProbeEntries entries = guard.entries(probe);
        for (const ProbeGuard& entry : entries.all()) {
            bytes += light_bytes_ + guard_bytes + (entry.steps != ProbeGuard{}.steps ? move_bytes : 0);
            if (entry.reach == Reach::everywhere() || entry.reach == Reach::nowhere()) continue;
            const bool is_new = !region.reaches.contains(entry.reach.planes) && added.insert(entry.reach.planes).second;
            bytes += is_new || region.reaches.size() > UINT16_MAX ? sizeof(Reach) : reference_bytes;
        }
    }
    if (spent_ + bytes > budget_ || region.bricks == BrickRegion::max_bricks) return false;
    spent_ += bytes;
    ++region.bricks;
    region.reaches.merge(added);
    return true;
}

}  // namespace libprobe::bake
