#include "encode/fill.hpp"

#include "core/lattice.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::bake {
namespace {

enum class FillState : std::uint8_t { empty, queued, filled };

template <class Visit>
void for_each_face_neighbour(const Grid& grid, std::uint32_t probe, const Visit& visit) {
    const LatticeCoordinates at = lattice_coordinates(grid, probe);
    std::uint32_t stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (at[axis] > 0) visit(probe - stride);
        if (at[axis] + 1 < grid.counts[axis]) visit(probe + stride);
        stride *= grid.counts[axis];
    }
}

}  // namespace

Stages fill_untraced(const ProbeLayout& layout, VolumeLight& probes) {
    constexpr std::uint32_t probes_per_pause = 2048;
    std::uint32_t visited = 0;
    std::vector<FillState> states(layout.sites.size(), FillState::filled);
    std::vector<std::uint32_t> candidates, layer;
    for (std::uint32_t i = 0; i < layout.sites.size(); ++i) {
        if (++visited % probes_per_pause == 0) co_yield Stages::pause();
        if (layout.sites[i].kind != SiteKind::traced) probes.set(i, {});
        if (layout.sites[i].kind != SiteKind::buried) continue;
        states[i] = FillState::empty;
        candidates.push_back(i);
    }
    while (!candidates.empty()) {
        layer.clear();
        for (const std::uint32_t probe : candidates) {
            if (++visited % probes_per_pause == 0) co_yield Stages::pause();
            ProbeLight sum, mean;
            float count = 0;
            for_each_face_neighbour(layout.grid, probe, [&](std::uint32_t neighbour) {
                if (states[neighbour] != FillState::filled) return;
                add_scaled(sum, probes[neighbour], 1);
                ++count;
            });
            if (count == 0) continue;
            add_scaled(mean, sum, 1 / count);
            probes.set(probe, mean);
            layer.push_back(probe);
        }
        candidates.clear();
        for (const std::uint32_t probe : layer) states[probe] = FillState::filled;
        for (const std::uint32_t probe : layer) {
            if (++visited % probes_per_pause == 0) co_yield Stages::pause();
            for_each_face_neighbour(layout.grid, probe, [&](std::uint32_t neighbour) {
                if (states[neighbour] != FillState::empty) return;
                states[neighbour] = FillState::queued;
                candidates.push_back(neighbour);
            });
        }
    }
}

void fill_brick(const std::bitset<Brick::probes>& buried, VolumeLight& probes) {
    if (buried.none() || buried.all()) return;
    ProbeLayout layout{{BrickRegion::grid_for(1)}};
    layout.sites.resize(Brick::probes);
    for (std::uint32_t i = 0; i < Brick::probes; ++i)
        layout.sites[i].kind = buried[i] ? SiteKind::buried : SiteKind::traced;
    fill_untraced(layout, probes).run();
}

}  // namespace libprobe::bake
