#include "live/live_reflections.hpp"

#include "plan/plan.hpp"

namespace libprobe::bake {

LiveReflections::LiveReflections(const Settings& settings, std::vector<ReflectionPlacement> placements)
    : settings_(settings),
      placements_(std::move(placements)),
      probes_(placements_.size()),
      drifts_(placements_.size()),
      stale_blocks_(placements_.size(), std::bitset<KeptView::blocks>().set()) {}

LiveReflections::LiveReflections(const Settings& settings, const BakedLevel& baked)
    : settings_(settings), probes_(baked.reflection_probes), drifts_(probes_.size()), stale_blocks_(probes_.size()) {
    for (const auto& probe : probes_)
        placements_.push_back({probe->position, probe->resolution, probe->box, probe->turned_box});
}

void LiveReflections::mark_light(const Bounds& region, std::uint32_t /*stamp*/, bool /*buried_may_differ*/) {
    for (std::size_t i = 0; i < placements_.size(); ++i) {
        if (!placements_[i].box || to_eigen(*placements_[i].box).intersects(region)) stale_blocks_[i].set();
    }
}

std::size_t LiveReflections::stale_count() const {
    return std::ranges::count_if(stale_blocks_, [](const auto& blocks) { return blocks.any(); });
}

Stages LiveReflections::survey(const SurfaceChange& level, const LightChange& change, std::uint32_t stamp,
                               bool /*buried_may_differ*/) {
    for (std::size_t i = 0; i < placements_.size(); ++i) {
        if (stale_blocks_[i].all()) continue;
        BlockValues drifts = drifts_[i];
        co_yield survey_view(placements_[i].position, drifts, level, change, settings_.error, mix_seed(stamp, i));
        drifts_[i] = drifts;
        stale_blocks_[i] |= ~blocks_within(drifts, settings_.error);
    }
}

void LiveReflections::offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) {
    for (std::uint32_t i = 0; i < placements_.size(); ++i) {
        if (stale_blocks_[i].any())
            picker.offer({Turn::last, (to_eigen(placements_[i].position) - focus).squaredNorm(), receiver, i});
    }
}

StepResult LiveReflections::step(const LiveScene& level, const CacheSolve* solve, const Turn& turn,
                                 double /*seconds*/) {
    if (!bake_) {
        const KeptView kept{probes_[turn.item], ~stale_blocks_[turn.item]};
        bake_.emplace(level.world().tracer(), placements_[turn.item], reflection_probe_seed(settings_, turn.item),
                      settings_.error, solve != nullptr ? solve->level().cache : IrradianceCache{}, kept);
        stages_.emplace(bake_->stages());
    }
    if (stages_->step()) return StepResult::busy;
    probes_[turn.item] = bake_->take().probe;
    // As for a light probe: see LiveDrift::note_traced().
    for (std::size_t block = 0; block < KeptView::blocks; ++block) {
        if (stale_blocks_[turn.item][block]) drifts_[turn.item][block] = level.is_surveyed() ? 0 : 1;
    }
    stale_blocks_[turn.item].reset();
    has_news_ = true;
    interrupt();
    return StepResult::done;
}

void LiveReflections::interrupt() {
    stages_.reset();
    bake_.reset();
}

Stages LiveReflections::write(const World& /*world*/, BakedLevel& level) {
    for (const auto& probe : probes_) {
        if (probe) level.reflection_probes.push_back(probe);
    }
    has_news_ = false;
    co_return;
}

}  // namespace libprobe::bake
