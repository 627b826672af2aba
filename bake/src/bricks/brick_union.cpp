#include "bricks/brick_union.hpp"

#include "bricks/brick_guard.hpp"

namespace libprobe::bake {

void BrickUnion::add(const BrickStore& own) {
    std::vector<BrickKey> bricks;
    for (const auto& [key, ids] : own.bricks()) {
        if (!store.bricks().contains(key)) bricks.push_back(key);
    }
    std::ranges::sort(bricks, std::less());
    for (const BrickKey& brick : bricks) {
        store.add(brick, [&](const BrickKey& probe) {
            const ProbeEntries entries = own.entries(own.find_probe(probe));
            keys_.insert(keys_.end(), entries.all().size(), probe);
            return entries;
        });
    }
}

Vec3 BrickUnion::position(std::uint32_t id) const {
    return site_of(lattice_, keys_[id], store.probes[id].steps);
}

ProbeLight BrickUnion::light(std::uint32_t id, const BrickStore& own, const Volume& volume) const {
    if (const std::uint32_t first = own.find_probe(keys_[id]); first != Brick::none) {
        for (std::uint32_t entry = first; entry <= first + own.probes[first].extras; ++entry) {
            if (own.probes[entry].steps == store.probes[id].steps && own.probes[entry].reach == store.probes[id].reach)
                return own.light[entry];
        }
    }
    return sample_volume(volume, position(id));
}

}  // namespace libprobe::bake
