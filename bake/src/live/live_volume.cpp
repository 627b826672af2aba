#include "live/live_volume.hpp"

#include <bit>

#include "encode/fill.hpp"
#include "guard/border.hpp"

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

LiveVolume::LiveVolume(std::string name, const Grid& grid, bool leak_guard, bool has_border, bool has_band2)
    : name_(std::move(name)),
      grid_(grid),
      leak_guard_(leak_guard),
      is_border_stale_(leak_guard && has_border),
      has_news_(true) {
    sites_.has_band2 = has_band2;
    sites_.resize(grid.size());
    make_room_for_chores();
    mark_geometry(to_eigen(grid.bounds), 0);
}

LiveVolume::LiveVolume(const Volume& baked, bool leak_guard)
    : name_(baked.name), grid_(baked.layout.grid), leak_guard_(leak_guard), border_(baked.border) {
    sites_.has_band2 = baked.light.has_band2;
    sites_.resize(grid_.size());
    for (std::uint32_t i = 0; i < grid_.size(); ++i) sites_.take(i, baked.layout, baked.light, i, 1);
    if (baked.bricks) bricks_.emplace(baked.bricks, sites_);
    make_room_for_chores();
}

void LiveVolume::make_room_for_chores() {
    const std::size_t probes = sites_.guards.size();
    chores_.resize(probes);
    stamps_.resize(probes);
    blocks_.resize((probes + Block::size - 1) / Block::size);
    for (std::uint32_t i = 0; i < probes; ++i) blocks_[i / Block::size].bounds.extend(lattice_point(i));
}

Vector3 LiveVolume::lattice_point(std::uint32_t probe) const {
    return to_eigen(is_of_grid(probe) ? grid_.position(probe) : bricks_->position(probe));
}

void LiveVolume::for_each_near(const Bounds& region, float cells, const LiveBricks::Visit& visit) const {
    for_each_probe_near(grid_, region, cells, visit);
    if (bricks_) bricks_->for_each_near(region, cells, visit);
}

void LiveVolume::note_new_layout(std::uint32_t probe) {
    is_of_grid(probe) ? layout_.reset() : bricks_->note(probe, LiveBricks::Change::layout);
    has_news_ = true;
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
    for_each_near(region, 1, [&](std::uint32_t probe) { add_light_chores(probe, stamp); });
}

void LiveVolume::mark_geometry(const Bounds& region, std::uint32_t stamp) {
    mark_light(region, stamp);
    if (!leak_guard_) return;
    if (border_) is_border_stale_ = has_news_ = true;
    // A probe's reach covers its eight cells, and its soft edge a little more.
    for_each_near(region, 1.25f, [&](std::uint32_t probe) {
        add_chore(probe, Chore::guard, stamp);
        add_chore(probe, Chore::extras, stamp);
    });
}

void LiveVolume::mark_buried(const Bounds& region, std::uint32_t stamp) {
    for_each_near(region, 1, [&](std::uint32_t probe) {
        if (sites_.guards[probe].kind == SiteKind::buried) add_chore(probe, Chore::guard, stamp);
    });
}

std::optional<Chore> LiveVolume::next_chore(std::uint32_t probe) const {
    if (chores_[probe] == 0) return std::nullopt;
    return static_cast<Chore>(std::countr_zero(chores_[probe]));
}

bool LiveVolume::has_chore(std::uint32_t probe, Chore chore) const {
    return (chores_[probe] & chore_bit(chore)) != 0;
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
        for (std::uint32_t probe = first; probe < std::min<std::size_t>(first + Block::size, chores_.size()); ++probe) {
            if (chores_[probe] == 0) continue;
            const std::uint32_t stamp = next_chore(probe) == Chore::full_light ? Turn::last : stamps_[probe];
            block.earliest = std::min(block.earliest, stamp);
            picker.offer({stamp, (lattice_point(probe) - focus).squaredNorm(), receiver, probe});
        }
    }
}

void LiveVolume::finish(std::uint32_t probe, Chore chore) {
    chores_[probe] &= ~chore_bit(chore);
    if (chores_[probe] == 0) --stale_count_, --blocks_[probe / Block::size].stale_count;
}

void LiveVolume::guard(const Space& space, std::uint32_t probe) {
    const GuardedProbe now = is_of_grid(probe) ? guard_probe({space, grid_}, probe) : bricks_->guard(space, probe);
    const GuardedProbe before = std::exchange(sites_.guards[probe], now);
    if (!same_site(before, now)) add_light_chores(probe, stamps_[probe]);
    if (!same_guard(before, now)) {
        const auto ask_again = [&](std::uint32_t neighbour) { add_chore(neighbour, Chore::extras, stamps_[probe]); };
        is_of_grid(probe) ? for_each_probe_near(grid_, Bounds(lattice_point(probe)), 1.5f, ask_again)
                          : bricks_->for_each_neighbour(probe, ask_again);
        note_new_layout(probe);
    }
    finish(probe, Chore::guard);
}

void LiveVolume::find_extras(const Space& space, std::uint32_t probe) {
    const GuardedExtras now = is_of_grid(probe) ? find_extra_probes({space, grid_}, sites_.guards, probe)
                                                : bricks_->find_extras(space, sites_, probe);
    const GuardedExtras before = std::exchange(sites_.extras[probe], now);
    if (before.count != now.count || !std::ranges::equal(before.probes, now.probes, same_guard)) {
        add_light_chores(probe, stamps_[probe]);
        note_new_layout(probe);
    }
    finish(probe, Chore::extras);
}

std::optional<Vector3> LiveVolume::site_position(std::uint32_t probe, std::uint32_t site) const {
    const GuardedProbe& place = site == 0 ? sites_.guards[probe] : sites_.extras[probe].probes[site - 1];
    if (place.kind != SiteKind::traced) return std::nullopt;
    return to_eigen(is_of_grid(probe) ? Displacement{probe, place.steps}.position(grid_)
                                      : bricks_->position(probe, place.steps));
}

const ProbeLight& LiveVolume::light(std::uint32_t probe, std::uint32_t site) {
    return sites_.light_at(probe, site);
}

void LiveVolume::set_light(std::uint32_t probe, std::uint32_t site, const ProbeLight& light) {
    sites_.light_at(probe, site) = light;
    if (!is_of_grid(probe)) bricks_->note(probe, LiveBricks::Change::light);
    has_news_ = true;
}

Stages LiveVolume::publish(Space space, std::shared_ptr<const Volume>& published) {
    constexpr std::size_t probes_per_pause = 2048;
    const GuardScope scope(space, grid_);
    if (!layout_)
        co_yield assemble_layout(scope, std::span(sites_.guards).first(grid_.size()), sites_.extras, layout_.emplace());
    if (bricks_) co_yield bricks_->publish(sites_);
    if (std::exchange(is_border_stale_, false)) {
        const auto border = std::make_shared<VolumeBorder>();
        co_yield measure_border(scope, *border);
        border_ = border;
    }
    const auto volume = std::make_shared<Volume>();
    volume->name = name_;
    volume->layout = *layout_;
    volume->border = border_;
    if (bricks_) volume->bricks = bricks_->published();
    VolumeLight& light = volume->light = {.has_band2 = sites_.has_band2};
    light.reserve(layout_->sites.size());
    for (std::size_t i = 0; i < grid_.size(); ++i) {
        light.append(sites_.light[i]);
        if (i % probes_per_pause == 0) co_yield Stages::pause();
    }
    for (std::uint32_t i = grid_.size(), site = 0; i < layout_->sites.size(); ++i) {
        const std::uint32_t probe = layout_->sites[i].probe;
        site = i > grid_.size() && layout_->sites[i - 1].probe == probe ? site + 1 : 1;
        light.append(sites_.light_at(probe, site));
        if (i % probes_per_pause == 0) co_yield Stages::pause();
    }
    co_yield fill_untraced(*layout_, light);
    has_news_ = is_border_stale_;
    published = volume;
}

}  // namespace libprobe::bake
