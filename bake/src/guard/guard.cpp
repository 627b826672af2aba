#include "guard/guard.hpp"

#include <numeric>

#include "core/leak_builder.hpp"
#include "guard/guard_tasks.hpp"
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

void guard_probes(const Space& space, const Grid& grid, std::span<const std::uint32_t> probes, GridGuards& guards,
                  Scheduler& scheduler) {
    const GuardScope scope(space, grid);
    guards.lattice.resize(grid.size()), guards.extras.resize(grid.size());
    const auto lattice =
        guard_in_tasks(scope, guard_stage, probes.size(), scheduler, [&](std::size_t i, BurialMemory& burials) {
            return guard_probe(GuardScope(space, grid, &burials), probes[i]);
        });
    for (std::size_t i = 0; i < probes.size(); ++i) guards.lattice[probes[i]] = lattice[i];
    const auto extras = map_items(scheduler, guard_stage, probes.size(), guarded_probes_per_task,
                                  [&](std::size_t i) { return find_extra_probes(scope, guards.lattice, probes[i]); });
    for (std::size_t i = 0; i < probes.size(); ++i) guards.extras[probes[i]] = extras[i];
}

ProbeLayout lay_out_probes(const Space& space, const Grid& grid, Scheduler& scheduler, GridGuards* guards) {
    std::vector<std::uint32_t> all(grid.size());
    std::iota(all.begin(), all.end(), 0);
    GridGuards found;
    guard_probes(space, grid, all, found, scheduler);
    const GuardScope scope(space, grid);
    ProbeLayout layout;
    assemble_layout(scope, found.lattice, found.extras, layout).run();
    mark_unlit_sites(scope, layout, scheduler);
    if (guards != nullptr) *guards = std::move(found);
    return layout;
}

}  // namespace libprobe::bake
