#include "guard/guard.hpp"

#include "guard/reach_fit.hpp"
#include "guard/relocation.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t guarded_probes_per_task = 64;

/// Gives the block of probes that starts at `first` a window that holds their reaches. The last window is used again,
/// and grows, while they fit in it, since the probes along a wall or a floor have the same reach.
void assign_window(std::span<const GuardedProbe> lattice, std::size_t first, LeakData& leak) {
    const auto block = lattice.subspan(first, std::min<std::size_t>(LeakData::block_size, lattice.size() - first));
    const std::size_t end = leak.reaches.size();
    for (const std::size_t window : {leak.windows.empty() ? end : std::size_t{leak.windows.back()}, end}) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            const auto start = leak.reaches.begin() + static_cast<std::ptrdiff_t>(window);
            const auto slot = static_cast<std::size_t>(std::find(start, leak.reaches.end(), block[i].reach) - start);
            if (window + slot == leak.reaches.size()) leak.reaches.push_back(block[i].reach);
            leak.slots[first + i] = static_cast<std::uint8_t>(slot);
        }
        if (leak.reaches.size() - window <= LeakData::block_size) {
            leak.windows.push_back(static_cast<std::uint32_t>(window));
            return;
        }
        leak.reaches.resize(end);
    }
}

std::uint8_t cell_flags(const Lattice& cells, std::uint32_t first, std::span<const GuardedProbe> lattice,
                        std::span<const GuardedExtras> extras) {
    bool clipped = false, any_valid = false, any_extra = false;
    for (unsigned k = 0; k < 8; ++k) {
        const std::uint32_t corner = cells.corner(first, k);
        clipped |= (lattice[corner].clipped_cells >> k & 1) != 0;
        any_valid |= lattice[corner].kind != SiteKind::buried;
        any_extra |= extras[corner].count > 0;
    }
    // With no probe to weight, the guard would fall back to plain trilinear.
    if (!clipped || !(any_valid || any_extra)) return 0;
    return LeakData::guarded | (any_extra ? LeakData::has_extras : 0);
}

/// Of the cell whose corner 0 is `probe`; none if there is no such cell.
std::uint8_t flags_at(const ProbeLayout& layout, std::uint32_t probe, std::span<const GuardedProbe> lattice,
                      std::span<const GuardedExtras> extras) {
    const LatticeCoordinates at = lattice_coordinates(layout.grid, probe);
    for (int axis = 0; axis < 3; ++axis) {
        if (at[axis] >= std::max(1u, layout.grid.counts[axis] - 1)) return 0;
    }
    return cell_flags(layout.lattice, probe, lattice, extras);
}

}  // namespace

ProbeLayout lattice_layout(const Grid& grid) {
    ProbeLayout layout{{grid}, std::vector<Site>(grid.size())};
    for (std::uint32_t i = 0; i < grid.size(); ++i) layout.sites[i] = {.position = grid.position(i), .probe = i};
    return layout;
}

GuardedProbe guard_probe(const GuardScope& scope, std::uint32_t probe) {
    const ProbePlace place = place_probe(scope, probe);
    const Reach reach = place.buried ? Reach::nowhere() : fit_reach(scope, place.displacement);
    return {reach, place.displacement.steps, place.buried ? SiteKind::buried : SiteKind::traced,
            clipped_cells(reach, reach_sharpness(scope))};
}

Stages assemble_layout(GuardScope scope, std::span<const GuardedProbe> lattice, std::span<const GuardedExtras> extras,
                       ProbeLayout& layout) {
    constexpr std::uint32_t probes_per_pause = 512;
    layout = ProbeLayout{{scope.grid}};
    LeakData leak;
    leak.sharpness = reach_sharpness(scope);
    leak.slots.resize(lattice.size());
    std::vector<Site> extra_sites;
    layout.sites.reserve(lattice.size() + lattice.size() / 4);
    bool is_needed = false;
    for (std::uint32_t i = 0; i < lattice.size(); ++i) {
        if (i % probes_per_pause == 0) co_yield Stages::pause();
        if (i % LeakData::block_size == 0) assign_window(lattice, i, leak);
        const std::uint8_t flags = flags_at(layout, i, lattice, extras);
        leak.slots[i] |= flags;
        is_needed |= flags != 0 || lattice[i].kind == SiteKind::buried;
        layout.sites.push_back({scope.grid.position(i), lattice[i].kind, i});
        if (lattice[i].steps != Displacement{}.steps) {
            leak.moved.push_back({i, lattice[i].steps});
            layout.sites[i].position = leak.moved.back().position(scope.grid);
        }
        for (const GuardedProbe& extra : std::span(extras[i].probes).first(extras[i].count)) {
            leak.extras.push_back({{i, extra.steps}, extra.reach});
            extra_sites.push_back({leak.extras.back().place.position(scope.grid), extra.kind, i});
        }
    }
    layout.sites.insert(layout.sites.end(), extra_sites.begin(), extra_sites.end());
    if (is_needed || !leak.moved.empty() || !leak.extras.empty())
        layout.leak = std::make_shared<const LeakData>(std::move(leak));
}

ProbeLayout lay_out_probes(const Space& space, const Grid& grid, Scheduler& scheduler) {
    const GuardScope scope(space, grid);
    const auto lattice = map_items(scheduler, "guarding", grid.size(), guarded_probes_per_task,
                                   [&](std::size_t i) { return guard_probe(scope, static_cast<std::uint32_t>(i)); });
    const auto extras = map_items(scheduler, "guarding", grid.size(), guarded_probes_per_task, [&](std::size_t i) {
        return find_extra_probes(scope, lattice, static_cast<std::uint32_t>(i));
    });
    ProbeLayout layout;
    assemble_layout(scope, lattice, extras, layout).run();
    mark_unlit_sites(scope, layout, scheduler);
    return layout;
}

}  // namespace libprobe::bake
