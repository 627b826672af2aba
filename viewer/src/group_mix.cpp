#include "group_mix.hpp"

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "core/lightmap_chunks.hpp"

namespace libprobe::viewer {

GroupMix::GroupMix(std::shared_ptr<const Level> level, std::shared_ptr<const BakedLight> baked)
    : level_(std::move(level)),
      baked_(std::move(baked)),
      table_(baked_->probes().snapshot()->groups ? baked_->probes().snapshot() : level_->world.groups()),
      mix_(runtime::ProbeSet(table_)),
      mixer_(baked_->probes()) {
    if (table_->groups->sun_path) hour_ = level_->settings.time_of_day.value_or(bake::TimeOfDay{}).hour;
}

void GroupMix::apply(const MixRequest& request, std::string_view file) {
    request.apply(mix_, file);
    if (request.hour) hour_ = request.hour;
    is_default_ = is_default_ && request.empty();
}

void GroupMix::carry_on(const GroupMix& earlier) {
    if (earlier.is_default_) return;
    for (std::size_t i = 0; i < earlier.mix_.size(); ++i) {
        if (const auto own = mix_.find(earlier.mix_.name(i))) set(*own, earlier.mix_.weight(i));
    }
    if (hour_ && earlier.hour_) set_hour(*earlier.hour_);
}

void GroupMix::set(std::size_t group, const Rgb& weight) {
    mix_.set(group, weight);
    is_default_ = false;
}

void GroupMix::set_hour(float hour) {
    if (mix_.set_hour(hour)) hour_ = hour, is_default_ = false;
}

bool GroupMix::follows_hour(std::size_t group) const {
    const std::optional<SunPath>& path = table_->groups->sun_path;
    return path && group >= path->first_group && group <= path->first_group + path->steps;
}

bake::GroupChoice GroupMix::choice() const {
    bake::GroupChoice chosen{.hour = hour_};
    for (std::size_t i = 0; i < mix_.size(); ++i) chosen.weights.emplace(mix_.name(i), mix_.weight(i));
    return chosen;
}

runtime::ProbeSet GroupMix::mixed() {
    mixer_.update(mix_);
    const auto level = std::make_shared<BakedLevel>(*mixer_.probes().snapshot());
    if (level->lightmaps) {
        const auto pages = std::make_shared<BakedLightmaps>();
        pages->pages = level->lightmaps->pages;
        const runtime::ProbeSet alone(
            std::make_shared<BakedLevel>(BakedLevel{.lightmaps = pages, .groups = level->groups}));
        level->lightmaps = mixed_level(alone, mix_).snapshot()->lightmaps;
    }
    return runtime::ProbeSet(level);
}

FrameLight GroupMix::light() {
    const BakedLevel& level = *baked_->probes().snapshot();
    return {level_->world.lighting(choice()),
            !is_default_ && level.groups ? std::make_shared<BakedLight>(mixed()) : baked_, level.lightmaps};
}

}  // namespace libprobe::viewer
