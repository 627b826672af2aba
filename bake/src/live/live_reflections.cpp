#include "live/live_reflections.hpp"

#include "plan/plan.hpp"

namespace libprobe::bake {

LiveReflections::LiveReflections(const Settings& settings, std::vector<ReflectionPlacement> placements)
    : settings_(settings),
      placements_(std::move(placements)),
      probes_(placements_.size()),
      is_stale_(placements_.size(), true) {}

LiveReflections::LiveReflections(const Settings& settings, const BakedLevel& baked)
    : settings_(settings), probes_(baked.reflection_probes), is_stale_(probes_.size(), false) {
    for (const auto& probe : probes_)
        placements_.push_back({probe->position, probe->resolution, probe->box, probe->turned_box});
}

void LiveReflections::mark_light(const Bounds& region, std::uint32_t /*stamp*/, bool /*buried_may_differ*/) {
    for (std::size_t i = 0; i < placements_.size(); ++i) {
        if (!placements_[i].box || to_eigen(*placements_[i].box).intersects(region)) is_stale_[i] = true;
    }
}

void LiveReflections::offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) {
    for (std::uint32_t i = 0; i < placements_.size(); ++i) {
        if (is_stale_[i])
            picker.offer({Turn::last, (to_eigen(placements_[i].position) - focus).squaredNorm(), receiver, i});
    }
}

StepResult LiveReflections::step(const World& world, const SharedLight* shared, const Turn& turn, double /*seconds*/) {
    if (!bake_) {
        bake_.emplace(world.tracer(), placements_[turn.item], reflection_probe_seed(settings_, turn.item),
                      settings_.error, shared != nullptr ? std::optional(shared->surfaces()) : std::nullopt);
        stages_.emplace(bake_->stages());
    }
    if (stages_->step()) return StepResult::busy;
    probes_[turn.item] = bake_->take().probe;
    is_stale_[turn.item] = false;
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
