#include "bricks/brick_store.hpp"

namespace libprobe::bake {

void BrickStore::add(const BrickKey& brick, const std::function<ProbeEntries(const BrickKey&)>& new_probe) {
    Ids ids;
    for (std::uint32_t i = 0; i < Brick::probes; ++i) {
        const BrickKey key = Brick::probe_key(brick, i);
        ids[i] = find_probe(key);
        if (ids[i] != Brick::none) continue;
        ids[i] = static_cast<std::uint32_t>(probes.size());
        const ProbeEntries added = new_probe(key);
        std::ranges::copy(added.all(), std::back_inserter(probes));
    }
    bricks_.emplace(brick, ids);
}

std::uint32_t BrickStore::find_probe(const BrickKey& probe) const {
    std::uint32_t id = Brick::none;
    any_holder(probe, [&](const BrickKey& brick, std::uint32_t index) {
        if (const auto found = bricks_.find(brick); found != bricks_.end()) id = found->second[index];
        return id != Brick::none;
    });
    return id;
}

ProbeEntries BrickStore::entries(std::uint32_t id) const {
    ProbeEntries found;
    std::ranges::copy(std::span(probes).subspan(id, 1 + probes[id].extras), found.entries.begin());
    return found;
}

std::vector<ProbesBefore> BrickStore::probes_before(std::size_t first) const {
    std::vector<ProbesBefore> before(probes.size() - first, {Brick::none, Brick::none, Brick::none});
    for (const auto& [key, ids] : bricks_) {
        for (std::uint32_t i = 0; i < Brick::probes; ++i) {
            for (std::uint32_t axis = 0, step = 1; axis < 3 && ids[i] >= first; ++axis, step *= Brick::side) {
                if (i / step % Brick::side > 0 && ids[i - step] >= first)
                    before[ids[i] - first][axis] = static_cast<std::uint32_t>(ids[i - step] - first);
            }
        }
    }
    return before;
}

std::vector<std::uint32_t> BrickStore::stored_ids(std::span<const Brick> bricks) const {
    const std::vector<std::uint32_t> numbers = number_probes(bricks);
    std::vector<std::uint32_t> ids, extra_ids;
    auto number = numbers.begin();
    for (const Brick& brick : bricks) {
        for (const std::uint32_t id : bricks_.at(brick.key)) {
            if (*number++ < ids.size()) continue;
            ids.push_back(id);
            for (std::uint32_t extra = 1; extra <= probes[id].extras; ++extra) extra_ids.push_back(id + extra);
        }
    }
    ids.insert(ids.end(), extra_ids.begin(), extra_ids.end());
    return ids;
}

BrickRegion BrickStore::region(const BrickLattice& lattice, std::vector<Brick> bricks) const {
    PackedRegion packed{.bricks = std::move(bricks), .light = light.blank()};
    const std::vector<std::uint32_t> numbers = number_probes(packed.bricks);
    const std::size_t lattice_probes = std::ranges::max(numbers) + std::size_t{1};
    for (const std::uint32_t id : stored_ids(packed.bricks)) {
        if (packed.probes.size() < lattice_probes) {
            packed.probes.push_back(probes[id]);
        } else {
            packed.extras.push_back({probes[id].reach, probes[id].steps});
        }
        packed.light.append(light, id);
    }
    return RegionUnpacker(lattice, packed, numbers).finish();
}

}  // namespace libprobe::bake
