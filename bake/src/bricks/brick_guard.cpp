#include "bricks/brick_guard.hpp"

#include <unordered_set>

#include "guard/guard_tasks.hpp"
#include "plan/brick_plan.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t brick_probes_per_task = 64, most_kept_guards = 1 << 18;

}  // namespace

Grid grid_around(const BrickLattice& lattice, const BrickKey& probe) {
    return {{lattice.position(probe.beside(0)), lattice.position(probe.beside(Brick::sides - 1))}, {3, 3, 3}};
}

Vec3 site_of(const BrickLattice& lattice, const BrickKey& probe, const std::array<std::int8_t, 3>& steps) {
    return Displacement{middle_probe, steps}.position(grid_around(lattice, probe));
}

GuardedProbe guard_brick_probe(const Space& space, const BrickLattice& lattice, const BrickKey& probe,
                               BurialMemory* burials) {
    const Grid grid = grid_around(lattice, probe);
    if (!to_eigen(grid.bounds).intersects(to_eigen(lattice.bounds))) return {Reach::nowhere(), {}, SiteKind::buried};
    return guard_probe(GuardScope(space, grid, burials), middle_probe);
}

GuardedExtras find_brick_extras(const Space& space, const BrickLattice& lattice, const BrickKey& probe,
                                const std::function<GuardedProbe(const BrickKey&)>& guard_of) {
    if (guard_of(probe).clipped_cells == 0) return {};
    std::array<GuardedProbe, Brick::sides> around;
    for (int side = 0; side < Brick::sides; ++side) around[side] = guard_of(probe.beside(side));
    return find_extra_probes(GuardScope(space, grid_around(lattice, probe)), around, middle_probe);
}

GuardedProbe to_guarded(const ProbeGuard& guard, float sharpness) {
    return {guard.reach, guard.steps, guard.reach == Reach::nowhere() ? SiteKind::buried : SiteKind::traced,
            clipped_cells(guard.reach, sharpness)};
}

ProbeEntries to_entries(const GuardedProbe& probe, const GuardedExtras& extras) {
    ProbeEntries result{{{{{probe.reach, probe.steps}, static_cast<std::uint8_t>(extras.count)}}}};
    for (std::uint32_t i = 0; i < extras.count; ++i)
        result.entries[1 + i] = {{extras.probes[i].reach, extras.probes[i].steps}};
    return result;
}

void BrickGuard::prepare(std::span<const BrickKey> bricks, Scheduler& scheduler) {
    std::erase_if(guards_, [&](const auto& entry) { return store_.find_probe(entry.first) != Brick::none; });
    if (guards_.size() > most_kept_guards) guards_.clear();
    extras_.clear();

    std::unordered_set<BrickKey, KeyHash> seen;
    const auto add_new = [&](const BrickKey& probe, std::vector<BrickKey>& list) {
        if (!known(probe) && seen.insert(probe).second) list.push_back(probe);
    };
    std::vector<BrickKey> probes, around;
    for (const BrickKey& brick : bricks) {
        for (std::uint32_t i = 0; i < Brick::probes; ++i) add_new(Brick::probe_key(brick, i), probes);
    }
    guard_all(probes, scheduler);

    std::erase_if(probes, [&](const BrickKey& probe) { return guards_.at(probe).clipped_cells == 0; });
    for (const BrickKey& probe : probes) {
        for (int side = 0; side < Brick::sides; ++side) add_new(probe.beside(side), around);
    }
    guard_all(around, scheduler);

    const auto extras = map_items(scheduler, refine_stage, probes.size(), brick_probes_per_task, [&](std::size_t i) {
        return find_brick_extras(space_, lattice_, probes[i], [this](const BrickKey& key) { return guard_of(key); });
    });
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if (extras[i].count > 0) extras_.emplace(probes[i], extras[i]);
    }
}

void BrickGuard::guard_all(std::span<const BrickKey> probes, Scheduler& scheduler) {
    std::vector<BrickKey> unknown;
    std::ranges::copy_if(probes, std::back_inserter(unknown),
                         [&](const BrickKey& key) { return !guards_.contains(key); });
    const auto guards =
        guard_in_tasks(space_, refine_stage, unknown.size(), scheduler, [&](std::size_t i, BurialMemory& burials) {
            return guard_brick_probe(space_, lattice_, unknown[i], &burials);
        });
    for (std::size_t i = 0; i < unknown.size(); ++i) guards_.emplace(unknown[i], guards[i]);
}

GuardedProbe BrickGuard::guard_of(const BrickKey& probe) const {
    if (const auto known = guards_.find(probe); known != guards_.end()) return known->second;
    return to_guarded(known(probe).value().entries[0], brick_sharpness * lattice_.sharpening(probe.level));
}

std::optional<ProbeEntries> BrickGuard::known(const BrickKey& probe) const {
    if (const std::uint32_t id = store_.find_probe(probe); id != Brick::none) return store_.entries(id);
    return kept_ != nullptr ? kept_->guard_of(probe) : std::nullopt;
}

ProbeEntries BrickGuard::entries(const BrickKey& probe) const {
    if (const std::optional<ProbeEntries> entries = known(probe)) return *entries;
    const auto guard = guards_.find(probe);
    const auto extras = extras_.find(probe);
    return to_entries(guard != guards_.end() ? guard->second : GuardedProbe{},
                      extras != extras_.end() ? extras->second : GuardedExtras{});
}

}  // namespace libprobe::bake
