#include "group_mix.hpp"

#include "libprobe/vector_math.hpp"

namespace libprobe::viewer {

GroupMix::GroupMix(std::shared_ptr<const bake::LevelLighting> lighting, std::shared_ptr<const BakedLight> baked)
    : lighting_(std::move(lighting)),
      baked_(std::move(baked)),
      table_(has_groups() ? baked_->probes().snapshot() : lighting_->groups()),
      mix_(runtime::ProbeSet(table_)),
      mixer_(baked_->probes()) {
    if (const auto [first, end] = bake::time_of_day_groups(table_); first < end) hour_ = lighting_->hour();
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
    const auto [first, end] = bake::time_of_day_groups(table_);
    return group >= first && group < end;
}

Rgb GroupMix::false_color(std::size_t group) const {
    constexpr std::array<Rgb, 7> colors{{{1, 0.04f, 0.04f},
                                         {0.04f, 1, 0.04f},
                                         {0.06f, 0.15f, 1},
                                         {1, 0.04f, 1},
                                         {0.04f, 1, 1},
                                         {1, 0.3f, 0.02f},
                                         {0.35f, 0.04f, 1}}};
    return follows_hour(group) ? Rgb{1, 0.9f, 0.04f} : colors[group % colors.size()];
}

bake::GroupChoice GroupMix::choice(const runtime::LightMix& mix) const {
    bake::GroupChoice chosen{.hour = hour_};
    for (std::size_t i = 0; i < mix.size(); ++i) chosen.weights.emplace(mix.name(i), mix.weight(i));
    return chosen;
}

runtime::ProbeSet GroupMix::mixed(const runtime::LightMix& mix) {
    mixer_.update(mix);
    return runtime::with_mixed_lightmaps(mixer_.probes(), mix);
}

FrameLight GroupMix::light(bool in_false_colors) {
    runtime::LightMix mix = mix_;
    for (std::size_t i = 0; in_false_colors && i < mix.size(); ++i)
        mix.set(i, false_color(i) * luminance(mix.weight(i)));
    const bool is_mixed = has_groups() && (!is_default_ || in_false_colors);
    return {lighting_->lighting(choice(mix)), is_mixed ? std::make_shared<BakedLight>(mixed(mix)) : baked_,
            bake::lightmaps_of(baked_->probes().snapshot())};
}

}  // namespace libprobe::viewer
