#include "live/live_volume.hpp"

#include <bit>

#include "encode/fill.hpp"
#include "guard/reach_fit.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint8_t chore_bit(Chore chore) {
    return 1 << static_cast<int>(chore);
}

/// Visits the probes within `cells` of `region`, which clamps to the grid as a query does.
template <class Visit>
void for_each_probe_near(const Grid& grid, const Bounds& region, float cells, const Visit& visit) {
    if (region.isEmpty()) return;
    LatticeCoordinates first{}, last{};
    for (int axis = 0; axis < 3; ++axis) {
        if (!(grid.spacing(axis) > 0)) {
            last[axis] = grid.counts[axis] - 1;
            continue;
        }
        const auto top = static_cast<float>(grid.counts[axis] - 1);
        const auto in_cells = [&](float x) {
            return std::clamp((x - grid.bounds.min[axis]) / grid.spacing(axis), 0.0f, top);
        };
        first[axis] = static_cast<std::uint32_t>(std::max(0.0f, std::ceil(in_cells(region.min()[axis]) - cells)));
        last[axis] = static_cast<std::uint32_t>(std::min(top, std::floor(in_cells(region.max()[axis]) + cells)));
    }
    for (std::uint32_t z = first[2]; z <= last[2]; ++z) {
        for (std::uint32_t y = first[1]; y <= last[1]; ++y) {
            for (std::uint32_t x = first[0]; x <= last[0]; ++x) visit(lattice_index(grid, {x, y, z}));
        }
    }
}

bool same_site(const GuardedProbe& a, const GuardedProbe& b) {
    return a.steps == b.steps && a.kind == b.kind;
}
bool same_guard(const GuardedProbe& a, const GuardedProbe& b) {
    return same_site(a, b) && a.reach == b.reach;
}

}  // namespace

LiveVolume::LiveVolume(std::string name, const Grid& grid, bool leak_guard)
    : name_(std::move(name)),
      grid_(grid),
      leak_guard_(leak_guard),
      lattice_(grid.size()),
      extras_(grid.size()),
      light_(grid.size()),
      chores_(grid.size()),
      stamps_(grid.size()),
      blocks_((grid.size() + Block::size - 1) / Block::size),
      has_news_(true) {
    for (std::uint32_t i = 0; i < grid.size(); ++i) blocks_[i / Block::size].bounds.extend(to_eigen(grid.position(i)));
    mark_geometry(to_eigen(grid.bounds), 0);
}

LiveVolume::LiveVolume(const Volume& baked, bool leak_guard) : LiveVolume(baked.name, baked.layout.grid, leak_guard) {
    std::ranges::fill(chores_, 0);
    for (Block& block : blocks_) block = {block.bounds};
    stale_count_ = 0;
    has_news_ = false;
    for (std::uint32_t i = 0; i < grid_.size(); ++i) light_[i] = baked.light[i];
    if (!baked.layout.leak) return;

    const LeakData& leak = *baked.layout.leak;
    for (std::uint32_t i = 0; i < grid_.size(); ++i) {
        lattice_[i] = {leak.reach(i),
                       {},
                       leak.valid(i) ? SiteKind::traced : SiteKind::buried,
                       clipped_cells(leak.reach(i), leak.sharpness)};
    }
    for (const Displacement& moved : leak.moved) lattice_[moved.probe].steps = moved.steps;
    for (std::size_t i = 0; i < leak.extras.size(); ++i) {
        const auto& [place, reach] = leak.extras[i];
        GuardedExtras& extras = extras_[place.probe];
        extras.probes[extras.count++] = {reach, place.steps};
        extra_light_[{place.probe, extras.count}] = baked.light[grid_.size() + i];
    }
}

void LiveVolume::add_chore(std::uint32_t probe, Chore chore, std::uint32_t stamp) {
    Block& block = blocks_[probe / Block::size];
    if (chores_[probe] == 0) ++stale_count_, ++block.stale_count;
    if ((chores_[probe] & ~chore_bit(Chore::full_light)) == 0) stamps_[probe] = stamp;
    chores_[probe] |= chore_bit(chore);
    block.earliest = std::min(block.earliest, stamps_[probe]);
}

void LiveVolume::add_light_chores(std::uint32_t probe, std::uint32_t stamp) {
    add_chore(probe, Chore::rough_light, stamp);
    add_chore(probe, Chore::full_light, stamp);
}

void LiveVolume::mark_light(const Bounds& region, std::uint32_t stamp) {
    for_each_probe_near(grid_, region, 1, [&](std::uint32_t probe) { add_light_chores(probe, stamp); });
}

void LiveVolume::mark_geometry(const Bounds& region, std::uint32_t stamp) {
    mark_light(region, stamp);
    if (!leak_guard_) return;
    // A probe's reach covers its eight cells, and its soft edge a little more.
    for_each_probe_near(grid_, region, 1.25f, [&](std::uint32_t probe) {
        add_chore(probe, Chore::guard, stamp);
        add_chore(probe, Chore::extras, stamp);
    });
}

void LiveVolume::mark_buried(const Bounds& region, std::uint32_t stamp) {
    for_each_probe_near(grid_, region, 1, [&](std::uint32_t probe) {
        if (lattice_[probe].kind == SiteKind::buried) add_chore(probe, Chore::guard, stamp);
    });
}

std::optional<Chore> LiveVolume::next_chore(std::uint32_t probe) const {
    if (chores_[probe] == 0) return std::nullopt;
    return static_cast<Chore>(std::countr_zero(chores_[probe]));
}

void LiveVolume::offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) {
    std::vector<Turn> best_cases;
    for (std::uint32_t i = 0; i < blocks_.size(); ++i) {
        if (blocks_[i].stale_count > 0)
            best_cases.push_back(
                {blocks_[i].earliest, blocks_[i].bounds.squaredExteriorDistance(focus), receiver, i * Block::size});
    }
    const auto is_later = [](const Turn& a, const Turn& b) { return b < a; };
    std::ranges::make_heap(best_cases, is_later);
    for (; !best_cases.empty() && picker.wants(best_cases.front()); best_cases.pop_back()) {
        const std::uint32_t first = best_cases.front().item;
        std::ranges::pop_heap(best_cases, is_later);
        Block& block = blocks_[first / Block::size];
        block.earliest = Turn::last;
        for (std::uint32_t probe = first; probe < std::min<std::size_t>(first + Block::size, grid_.size()); ++probe) {
            if (chores_[probe] == 0) continue;
            const std::uint32_t stamp = next_chore(probe) == Chore::full_light ? Turn::last : stamps_[probe];
            block.earliest = std::min(block.earliest, stamp);
            picker.offer({stamp, (to_eigen(grid_.position(probe)) - focus).squaredNorm(), receiver, probe});
        }
    }
}

void LiveVolume::finish(std::uint32_t probe, Chore chore) {
    chores_[probe] &= ~chore_bit(chore);
    if (chores_[probe] == 0) --stale_count_, --blocks_[probe / Block::size].stale_count;
}

void LiveVolume::guard(const GuardScope& scope, std::uint32_t probe) {
    const GuardedProbe before = std::exchange(lattice_[probe], guard_probe(scope, probe));
    if (!same_site(before, lattice_[probe])) add_light_chores(probe, stamps_[probe]);
    if (!same_guard(before, lattice_[probe])) {
        for_each_probe_near(grid_, Bounds(to_eigen(grid_.position(probe))), 1.5f,
                            [&](std::uint32_t neighbour) { add_chore(neighbour, Chore::extras, stamps_[probe]); });
        layout_.reset();
        has_news_ = true;
    }
    finish(probe, Chore::guard);
}

void LiveVolume::find_extras(const GuardScope& scope, std::uint32_t probe) {
    const GuardedExtras before = std::exchange(extras_[probe], find_extra_probes(scope, lattice_, probe));
    if (before.count != extras_[probe].count || !std::ranges::equal(before.probes, extras_[probe].probes, same_guard)) {
        add_light_chores(probe, stamps_[probe]);
        layout_.reset();
        has_news_ = true;
    }
    finish(probe, Chore::extras);
}

std::optional<Vector3> LiveVolume::site_position(std::uint32_t probe, std::uint32_t site) const {
    const GuardedProbe& place = site == 0 ? lattice_[probe] : extras_[probe].probes[site - 1];
    if (place.kind != SiteKind::traced) return std::nullopt;
    return to_eigen(Displacement{probe, place.steps}.position(grid_));
}

RadianceSh& LiveVolume::light_slot(std::uint32_t probe, std::uint32_t site) {
    return site == 0 ? light_[probe] : extra_light_[{probe, site}];
}

const RadianceSh& LiveVolume::light(std::uint32_t probe, std::uint32_t site) {
    return light_slot(probe, site);
}

void LiveVolume::set_light(std::uint32_t probe, std::uint32_t site, const RadianceSh& light) {
    light_slot(probe, site) = light;
    has_news_ = true;
}

Stages LiveVolume::publish(GuardScope scope, std::shared_ptr<const Volume>& published) {
    constexpr std::size_t probes_per_pause = 2048;
    if (!layout_) co_yield assemble_layout(scope, lattice_, extras_, layout_.emplace());
    const auto volume = std::make_shared<Volume>();
    volume->name = name_;
    volume->layout = *layout_;
    std::vector<RadianceSh>& light = volume->light.floats;
    light.reserve(layout_->sites.size());
    while (light.size() < light_.size()) {
        const auto next =
            std::span(light_).subspan(light.size(), std::min(probes_per_pause, light_.size() - light.size()));
        light.insert(light.end(), next.begin(), next.end());
        co_yield Stages::pause();
    }
    for (std::uint32_t i = grid_.size(), site = 0; i < layout_->sites.size(); ++i) {
        const std::uint32_t probe = layout_->sites[i].probe;
        site = i > grid_.size() && layout_->sites[i - 1].probe == probe ? site + 1 : 1;
        light.push_back(light_slot(probe, site));
        if (i % probes_per_pause == 0) co_yield Stages::pause();
    }
    co_yield fill_untraced(*layout_, light);
    has_news_ = false;
    published = volume;
}

}  // namespace libprobe::bake
