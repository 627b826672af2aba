#include "probes/kept_grid.hpp"

#include "bricks/keys.hpp"

namespace libprobe::bake {
namespace {

/// One or two probes may come free by chance, in a gap that is about as narrow as counts as a solid.
constexpr std::size_t probes_of_a_space = 4;

/// Where a volume's probes lay.
struct GridPlace {
    Grid grid;
    Coordinates first_probe;
    Box domain;

    static GridPlace of(const PlannedVolume& volume) {
        return {volume.grid, volume.first_probe, volume.bricks ? volume.bricks->lattice.bounds : volume.grid.bounds};
    }

    [[nodiscard]] Coordinates coordinates(std::uint32_t probe) const {
        const LatticeCoordinates at = lattice_coordinates(grid, probe);
        Coordinates shifted = first_probe;
        for (int axis = 0; axis < 3; ++axis) shifted[axis] += static_cast<std::int32_t>(at[axis]);
        return shifted;
    }

    [[nodiscard]] std::optional<std::uint32_t> probe_at(const Coordinates& shifted) const {
        LatticeCoordinates at{};
        for (int axis = 0; axis < 3; ++axis) {
            at[axis] = static_cast<std::uint32_t>(shifted[axis] - first_probe[axis]);
            if (at[axis] >= grid.counts[axis]) return std::nullopt;
        }
        return lattice_index(grid, at);
    }
};

void add_growth(const Box& old, const Box& now, Region& region) {
    for (int axis = 0; axis < 3; ++axis) {
        Box below = now, above = now;
        below.max[axis] = old.min[axis], above.min[axis] = old.max[axis];
        if (now.min[axis] < old.min[axis]) region.add(to_eigen(below));
        if (now.max[axis] > old.max[axis]) region.add(to_eigen(above));
    }
}

std::vector<ProbeName> names_of(const PlannedVolume& volume, const GridGuards& guards) {
    const GridPlace place = GridPlace::of(volume);
    std::vector<ProbeName> names, of_extras;
    for (std::uint32_t i = 0; i < volume.grid.size(); ++i) {
        const auto name = [&](const GuardedProbe& probe) {
            return ProbeName{probe_hash(volume.identity, {-1, place.coordinates(i)}, probe.steps),
                             widest_spacing(volume.grid)};
        };
        names.push_back(name(guards.lattice.empty() ? GuardedProbe{} : guards.lattice[i]));
        if (guards.extras.empty()) continue;
        std::ranges::transform(std::span(guards.extras[i].probes).first(guards.extras[i].count),
                               std::back_inserter(of_extras), name);
    }
    names.insert(names.end(), of_extras.begin(), of_extras.end());
    return names;
}

/// Returns false if a sealed space has opened.
bool guard_again(const BakeContext& bake, const GridPlace& place, const GridPlace& old_place, const GridGuards& old,
                 KeptGrid& kept, GridGuards& guards) {
    const Grid& grid = place.grid;
    const Space space = bake.world.space();
    const float cell = std::max(widest_spacing(grid), space.at_scale_of(grid).unit);
    guards = {std::vector<GuardedProbe>(grid.size()), std::vector<GuardedExtras>(grid.size())};
    std::vector<std::uint32_t> near, were_sealed;
    for (std::uint32_t i = 0; i < grid.size(); ++i) {
        const std::optional<std::uint32_t> was = old_place.probe_at(place.coordinates(i));
        const Vector3 point = to_eigen(grid.position(i));
        if (was) guards.lattice[i] = old.lattice.at(*was), guards.extras[i] = old.extras.at(*was);
        if (was && !kept.unsettled.is_near(point, guard_cells * cell)) continue;
        near.push_back(i);
        if (guards.lattice[i].kind == SiteKind::buried && !bake.rebake->edit()->reshaped.is_near(point, cell) &&
            !kept.grown.is_near(point, cell))
            were_sealed.push_back(i);
    }
    guard_probes(space, grid, near, guards, bake.supervisor);
    std::erase_if(were_sealed, [&](std::uint32_t i) { return guards.lattice[i].kind == SiteKind::buried; });
    assemble_layout(GuardScope(space, grid), guards.lattice, guards.extras, kept.layout).run();
    return were_sealed.size() < probes_of_a_space;
}

std::optional<KeptGrid> lay_out_grid(const BakeContext& bake, const PlannedVolume& volume) {
    Rebake& rebake = *bake.rebake;
    const std::string name = fmt::format("grid {}", volume.identity);
    const GridPlace place = GridPlace::of(volume);
    GridPlace old_place{};
    GridGuards old, guards;
    KeptGrid kept;
    const bool is_known = rebake.last.read(name, old_place, old.lattice, old.extras);
    if (is_known) {
        add_growth(old_place.grid.bounds, place.grid.bounds, kept.grown);
        add_growth(old_place.domain, place.domain, kept.grown);
        for (const Region* region : {&std::as_const(kept.grown), &rebake.edit()->reshaped, &rebake.edit()->relamped})
            kept.unsettled.add(*region);
    }
    if (!bake.settings.leak_guard) {
        kept.layout = lattice_layout(volume.grid);
    } else if (!is_known) {
        kept.layout = lay_out_probes(bake.world.space(), volume.grid, bake.supervisor, &guards);
    } else if (!guard_again(bake, place, old_place, old, kept, guards)) {
        return std::nullopt;
    }
    kept.names = names_of(volume, guards);
    rebake.next.write(name, place, guards.lattice, guards.extras);
    return kept;
}

}  // namespace

std::vector<KeptGrid> lay_out_grids(const BakeContext& bake) {
    std::vector<KeptGrid> grids;
    while (grids.size() < bake.plan.volumes.size()) {
        if (std::optional<KeptGrid> grid = lay_out_grid(bake, bake.plan.volumes[grids.size()])) {
            grids.push_back(std::move(*grid));
        } else {
            bake.rebake->start_afresh("the edit has opened or lit a space that was sealed");
            grids.clear();
        }
    }
    return grids;
}

}  // namespace libprobe::bake
