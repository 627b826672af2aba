// The light that a session shows: its bake, fitted to the level, and then mixed.

#include <fmt/core.h>

#include "session.hpp"

namespace libprobe::viewer {
namespace {

bool is_same(const bake::Sky& a, const bake::Sky& b) {
    return a.color == b.color && a.intensity == b.intensity && a.rotation == b.rotation &&
           (a.image == b.image || (a.image && b.image && a.image->texels == b.image->texels));
}

bool is_same_lighting(const bake::ChosenLighting& a, const bake::ChosenLighting& b) {
    return is_same(a.sky, b.sky) && a.lights == b.lights && a.emitter_tints == b.emitter_tints;
}

/// No probes, and enough ambient light to see by until there are some.
std::shared_ptr<const BakedLight> guess_light(const bake::ChosenLighting& lighting) {
    const bake::Sky& sky = lighting.sky;
    float radiance = sky.intensity * (sky.image ? 1 : luminance(sky.color)) / 3;
    for (const bake::Light& light : lighting.lights)
        radiance = std::max(radiance, light.intensity * (light.ies ? light.ies->texels[0].g : 1) /
                                          (light.type == bake::LightType::directional ? 40 : 400));
    return std::make_shared<BakedLight>(Color::Constant(radiance > 0 ? radiance : 0.3f));
}

}  // namespace

void Session::take_bake(Bake bake) {
    bake_ = std::move(bake);
    verified_.reset();
    fit_bake();
    show();
    list_faults_again();
}

void Session::fit_bake() {
    fitted_ = bake_ ? bake_->light : guess_light(lighting_->lighting());
    const std::optional<bake::LevelChange> change = bake_ ? bake_->file.compare(level_->scene) : std::nullopt;
    has_level_changed_ = change.has_value();
    if (!change) return;
    const Snapshot light = fitted_->probes().snapshot();
    const bool loses_lightmaps = !bake::lightmaps_fit(light, level_->scene);
    if (loses_lightmaps) fitted_ = std::make_shared<BakedLight>(runtime::ProbeSet(bake::without_lightmaps(light)));
    if (will_follow()) return;
    warn(fmt::format("{} is for other geometry: {}.{} Bake again, or give the bake's settings with -c.",
                     sources_.baked.empty() ? "the bake" : path_text(sources_.baked), change->what,
                     loses_lightmaps ? " Its lightmaps do not fit, so the probes light all." : ""));
}

void Session::show() {
    const std::unique_ptr<GroupMix> earlier = std::exchange(groups_, std::make_unique<GroupMix>(lighting_, fitted_));
    if (earlier) groups_->carry_on(*earlier);
    remix();
}

void Session::remix() {
    const FrameLight before = std::exchange(light_, groups_->light(shows_group_colors_));
    const bool is_relit = !is_same_lighting(before, light_);
    lighting_revision_ += is_relit;
    revision_ += is_relit || before.baked != light_.baked;
}

void Session::set_group(std::size_t group, const Rgb& weight) {
    groups_->set(group, weight);
    remix();
}

void Session::set_hour(float hour) {
    groups_->set_hour(hour);
    remix();
}

void Session::show_group_colors(bool is_shown) {
    if (std::exchange(shows_group_colors_, is_shown) != is_shown) remix();
}

}  // namespace libprobe::viewer
