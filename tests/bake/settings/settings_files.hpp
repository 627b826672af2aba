#pragma once

#include <fmt/core.h>

#include "bake/gltf/gltf_builder.hpp"
#include "io/images.hpp"
#include "settings/print.hpp"

namespace libprobe::test {

/// Loads settings from text, in a folder that holds sky.exr.
class SettingsFiles {
public:
    static constexpr std::array<Rgb, 2> sky_texels{{{1, 2, 3}, {1e6f, 0.5f, 0}}};

    SettingsFiles() {
        folder.write("sky.exr", bytes_of(bake::encode_exr(2, 1, sky_texels)));
        folder.write("lamp.ies", "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n100 0");
        folder.write("window.png", bytes_of(bake::encode_png({1, 1, {{255, 188, 0, 255}}})));
    }

    [[nodiscard]] bake::Settings load(const std::string& text) const {
        return bake::load_settings(folder.write("bake.json", text));
    }
    [[nodiscard]] std::string refusal(const std::string& text) const {
        return refusal_of([&] { return load(text); });
    }

    TemporaryFolder folder;
};

/// Every field, as text that is easy to compare.
inline std::string describe(const bake::Settings& s) {
    using bake::to_settings_text;
    const auto rgb = [](const Rgb& c) { return to_settings_text(Vec3{c.r, c.g, c.b}); };
    const auto adaptive = [](const std::optional<bake::Adaptive>& a) {
        return a ? fmt::format("adaptive {} {} {} {}\n", a->enabled, a->error, a->min_spacing, a->max_bytes) : "";
    };
    std::string text = adaptive(s.adaptive);
    if (const auto& l = s.lightmaps)
        text += fmt::format("lightmaps {} {} {} {} {}\n", l->texel_size.value_or(0), l->max_size, l->directional,
                            int(l->format), l->mips);
    for (const bake::VolumePlacement& v : s.volumes) {
        const auto counts = v.counts.value_or(std::array<std::uint32_t, 3>{});
        text += fmt::format("volume {} {} {} {} {}x{}x{}\n", v.name, to_settings_text(v.bounds.min),
                            to_settings_text(v.bounds.max), v.spacing, counts[0], counts[1], counts[2]);
        text += adaptive(v.adaptive);
    }
    for (const bake::Light& l : s.lights) {
        text += fmt::format("light {} {} {} {} {} {} {} {} {} {:.4f} {:.4f} {:.4f}\n", int(l.type), int(l.mode),
                            rgb(l.color), l.intensity, to_settings_text(l.position), to_settings_text(l.direction),
                            l.range, int(l.falloff), l.radius, l.angular_diameter, l.inner_cone, l.outer_cone);
        text += fmt::format("{} {} {} {:.4f} {}\n", int(l.shape), l.size[0], l.size[1], l.rotation, l.bounce);
    }
    for (const bake::LightGroup& g : s.light_groups) text += fmt::format("group {} {}\n", g.name, rgb(g.weight));
    if (const auto& t = s.time_of_day)
        text += fmt::format("time {} {} {:.4f} {} {:.4f} {} {}\n", t->steps, t->hour, t->latitude, t->day, t->north,
                            t->intensity, int(t->mode));
    if (const auto& o = s.ambient_occlusion) text += fmt::format("occlusion {} {}\n", o->distance, o->strength);
    text += fmt::format("{} {} {}\n", s.band2, s.bounce, int(s.reflection_format));
    for (const std::string& pattern : s.exclude_nodes) text += fmt::format("exclude {}\n", pattern);
    text += s.reflection_probes ? to_settings_text(*s.reflection_probes) : "auto";
    text += fmt::format(" {} {}\nsky {} {} {} {:.4f}\n", s.auto_reflections.max_count, s.auto_reflections.resolution,
                        rgb(s.sky.color), s.sky.image != nullptr, s.sky.intensity, s.sky.rotation);
    return text + fmt::format("{} {} {} {} {} {} {} {} {} {}", s.spacing.value_or(0), int(s.scene_lights.mode),
                              s.scene_lights.scale, int(s.materials), s.error, s.max_samples, s.samples.value_or(0),
                              s.seed, int(s.encoding), s.leak_guard);
}

}  // namespace libprobe::test
