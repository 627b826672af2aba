#pragma once

#include "frame_light.hpp"
#include "mix_request.hpp"

namespace libprobe::viewer {

/// The weights of the light groups that are shown: those of the bake or, if it has none, those of the settings.
class GroupMix {
public:
    GroupMix(std::shared_ptr<const bake::LevelLighting> lighting, std::shared_ptr<const BakedLight> baked);

    /// Throws std::runtime_error, which names `file`.
    void apply(const MixRequest& request, std::string_view file);
    /// Takes the weights of the groups that it shares with `earlier`, if those were changed.
    void carry_on(const GroupMix& earlier);

    [[nodiscard]] const runtime::LightMix& mix() const { return mix_; }
    void set(std::size_t group, const Rgb& weight);
    /// Unset without a time of day.
    [[nodiscard]] std::optional<float> hour() const { return hour_; }
    void set_hour(float hour);
    /// Whether set_hour() sets it.
    [[nodiscard]] bool follows_hour(std::size_t group) const;

    [[nodiscard]] bool is_default() const { return is_default_; }
    /// What tells a group from the others. The groups of the time of day share one.
    [[nodiscard]] Rgb false_color(std::size_t group) const;

    [[nodiscard]] bake::GroupChoice choice() const { return choice(mix_); }
    [[nodiscard]] FrameLight light(bool in_false_colors);

private:
    [[nodiscard]] bool has_groups() const { return runtime::LightMix(baked_->probes()).size() > 0; }
    [[nodiscard]] bake::GroupChoice choice(const runtime::LightMix& mix) const;
    [[nodiscard]] runtime::ProbeSet mixed(const runtime::LightMix& mix);

    std::shared_ptr<const bake::LevelLighting> lighting_;
    std::shared_ptr<const BakedLight> baked_;
    Snapshot table_;
    runtime::LightMix mix_;
    runtime::LightMixer mixer_;
    std::optional<float> hour_;
    bool is_default_ = true;
};

}  // namespace libprobe::viewer
