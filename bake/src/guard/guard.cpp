#include "guard/guard.hpp"

#include "core/leak_builder.hpp"
#include "guard/reach_fit.hpp"
#include "guard/relocation.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t guarded_probes_per_task = 64;

bool starts_a_cell(const Grid& grid, std::uint32_t probe) {
    const LatticeCoordinates at = lattice_coordinates(grid, probe);
    for (int axis = 0; axis < 3; ++axis) {
        if (at[axis] >= std::max(1u, grid.counts[axis] - 1)) return false;
    }
    return true;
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
    return {reach, place.displacement.steps, reach == Reach::nowhere() ? SiteKind::buried : SiteKind::traced,
            clipped_cells(reach, reach_sharpness(scope))};
}

Stages assemble_layout(GuardScope scope, std::span<const GuardedProbe> lattice, std::span<const GuardedExtras> extras,
                       ProbeLayout& layout) {
    constexpr std::uint32_t probes_per_pause = 512;
    layout = ProbeLayout{{scope.grid}};
    LeakBuilder leak(reach_sharpness(scope), lattice.size());
    std::vector<Site> extra_sites;
    layout.sites.reserve(lattice.size() + lattice.size() / 4);
    for (std::uint32_t i = 0; i < lattice.size(); ++i) {
        if (i % probes_per_pause == 0) co_yield Stages::pause();
        leak.add_probe(lattice[i].reach, lattice[i].steps, static_cast<std::uint8_t>(lattice[i].clipped_cells));
        layout.sites.push_back({Displacement{i, lattice[i].steps}.position(scope.grid), lattice[i].kind, i});
        for (const GuardedProbe& extra : std::span(extras[i].probes).first(extras[i].count)) {
            leak.add_extra(extra.reach, extra.steps);
            extra_sites.push_back({Displacement{i, extra.steps}.position(scope.grid), extra.kind, i});
        }
    }
    for (std::uint32_t i = 0; i < lattice.size(); ++i) {
        if (i % (4 * probes_per_pause) == 0) co_yield Stages::pause();
        if (starts_a_cell(scope.grid, i)) leak.add_cell(layout.lattice, i);
    }
    layout.sites.insert(layout.sites.end(), extra_sites.begin(), extra_sites.end());
    layout.leak = leak.finish();
}

ProbeLayout lay_out_probes(const Space& space, const Grid& grid, Scheduler& scheduler) {
    const GuardScope scope(space, grid);
    const auto lattice = map_items(scheduler, guard_stage, grid.size(), guarded_probes_per_task,
                                   [&](std::size_t i) { return guard_probe(scope, static_cast<std::uint32_t>(i)); });
    const auto extras = map_items(scheduler, guard_stage, grid.size(), guarded_probes_per_task, [&](std::size_t i) {
        return find_extra_probes(scope, lattice, static_cast<std::uint32_t>(i));
    });
    ProbeLayout layout;
    assemble_layout(scope, lattice, extras, layout).run();
    mark_unlit_sites(scope, layout, scheduler);
    return layout;
}

}  // namespace libprobe::bake
