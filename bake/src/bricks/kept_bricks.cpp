#include "bricks/kept_bricks.hpp"

#include <unordered_set>

#include "bricks/brick_guard.hpp"
#include "bricks/level_light.hpp"

namespace libprobe::bake {

KeptBricks::KeptBricks(const LightPass& pass, std::size_t volume, KeptProbes& probes, const Region& unsettled)
    : rebake_(*pass.bake.rebake),
      volume_(pass.bake.plan.volumes[volume]),
      lattice_(volume_.bricks.value().lattice),
      probes_(probes),
      unsettled_(unsettled),
      name_(fmt::format("bricks {} of {}", volume_.identity, pass.name)) {
    is_known_ = !pass.changes.empty() && rebake_.last.read(name_, store_, orders_, ends_, report_, whole_rays);
}

ProbeName KeptBricks::name_of(const BrickKey& probe, const ProbeGuard& guard) const {
    return {probe_hash(volume_.identity, probe, guard.steps), lattice_.spacing_at(probe.level), true};
}

bool KeptBricks::is_all_stale(const BrickKey& brick) const {
    if (!reach().stale.intersects(to_eigen(lattice_.grid(brick).bounds))) return false;
    const BrickStore::Ids& ids = store_.bricks().at(brick);
    for (std::uint32_t i = 0; i < Brick::probes; ++i) {
        if (probes_.is_current(name_of(Brick::probe_key(brick, i), store_.probes.at(ids[i])))) return false;
    }
    return true;
}

std::vector<std::vector<BrickOrder>> KeptBricks::orders_by_level() const {
    std::unordered_set<BrickKey, KeyHash> parents;
    for (const BrickOrder& order : orders_) parents.insert(order.key.above(1));
    const std::int32_t top_level = volume_.bricks.value().top_level;
    std::vector<std::vector<BrickOrder>> levels(top_level + 1);
    for (const BrickOrder& order : orders_) {
        if (rebake_.is_rough() || !order.is_spare || parents.contains(order.key) || !is_all_stale(order.key))
            levels.at(top_level - order.key.level).push_back(order);
    }
    return levels;
}

std::optional<ProbeEntries> KeptBricks::guard_of(const BrickKey& probe) const {
    const std::uint32_t id = store_.find_probe(probe);
    if (id == Brick::none ||
        unsettled_.is_near(to_eigen(lattice_.position(probe)), guard_cells * lattice_.spacing_at(probe.level)))
        return std::nullopt;
    return store_.entries(id);
}

KeyMap<std::uint32_t> KeptBricks::settled_ends(std::size_t source) const {
    KeyMap<std::uint32_t> ends;
    if (!is_known_) return ends;
    for (const Brick& brick : ends_.at(source)) {
        const Bounds box = to_eigen(lattice_.grid(brick.key).bounds), around = grown(box, box.sizes().x());
        if (!reach().stale.intersects(around) && !unsettled_.intersects(around)) ends.emplace(brick.key, brick.ends);
    }
    return ends;
}

AdaptiveReport KeptBricks::joined(AdaptiveReport report, float share) const {
    for (const auto error : {&AdaptiveReport::enclosed_error, &AdaptiveReport::open_error}) {
        const float own = report.*error, old = report_.*error;
        report.*error = own > 0 && old > 0 ? std::sqrt(std::lerp(old * old, own * own, share)) : std::max(own, old);
    }
    for (const auto left : {&AdaptiveReport::left_by_max_bytes, &AdaptiveReport::left_by_max_rays,
                            &AdaptiveReport::left_by_min_spacing}) {
        const Shortfall& old = report_.*left;
        if (old.blocks > (report.*left).blocks && (share == 0 || !reach().changed.is_near(to_eigen(old.position))))
            report.*left = old;
    }
    return report;
}

void KeptBricks::find_spare(std::span<const BrickStore> stores, std::span<const Volume> grids,
                            std::span<const float> noise) {
    const BrickPlan& plan = volume_.bricks.value();
    for (BrickOrder& order : made_) {
        const BrickKey parent = order.key.above(1);
        if (!is_all_stale(order.key) || (order.key.level < plan.top_level && !stores[0].bricks().contains(parent)))
            continue;
        order.is_spare = true;
        for (std::size_t source = 0; source < stores.size() && order.is_spare; ++source) {
            const BrickStore& store = stores[source];
            const LevelLight coarser(store, plan, grids[source], parent);
            double squares = 0, count = 0;
            for (std::uint32_t i = 0; const std::uint32_t id : store.bricks().at(order.key)) {
                const Vec3 position = site_of(lattice_, Brick::probe_key(order.key, i++), store.probes[id].steps);
                if (store.probes[id].reach == Reach::nowhere() || store.light[id].c[0] == Rgb{}) continue;
                // The coarser light has as much noise again, less what interpolation takes off.
                squares += std::pow(std::min(1.0f, probe_error(coarser.at(position), store.light[id])), 2) -
                           1.5f * noise[id] * noise[id];
                ++count;
            }
            // The error below which validation would not ask for it.
            order.is_spare = squares <= count * std::pow(plan.limits.error * 2 / 3, 2);
        }
    }
}

void KeptBricks::save(const BrickStore& store, std::span<const Refined> results) {
    std::vector<std::vector<Brick>> ends(results.size());
    for (std::size_t source = 0; source < results.size() && results[source].bricks; ++source) {
        for (const auto& region : results[source].bricks->regions)
            ends[source].insert(ends[source].end(), region->bricks.begin(), region->bricks.end());
    }
    rebake_.next.write(name_, store, made_, ends, results[0].report, whole_rays);
}

}  // namespace libprobe::bake
