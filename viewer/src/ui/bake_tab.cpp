#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

void quality_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    if (settings.samples) {
        fields.power_of_two("Paths a probe", "samples", *settings.samples, 64, 65536);
        if (ImGui::Button("Aim for an error instead")) fields.remove("samples");
    } else {
        fields.amount("Error", "error", settings.error, {0.002f, 0.9f, "%.3g"});
        hint("0.03 is 3%. Halving it costs up to 4 times the time.");
    }
    fields.optional_amount("Spacing", "spacing", settings.spacing, 1, {0.01f, 1e4f, "%.3g m"});
    fields.choice("Materials", "materials", static_cast<int>(settings.materials), {"diffuse", "pbr"});
    fields.flag("Leak guard", "leak_guard", settings.leak_guard);
}

void brick_fields(Fields& fields, const bake::Settings& settings) {
    const bake::Adaptive adaptive =
        settings.adaptive.value_or(bake::Adaptive{.enabled = !settings.spacing && !settings.samples});
    fields.enter("");
    if (settings.volumes.empty()) {
        fields.flag("Refine the fitted volume", "adaptive", adaptive.enabled);
        if (!adaptive.enabled) return;
    } else if (std::ranges::none_of(settings.volumes,
                                    [](const auto& v) { return v.adaptive && v.adaptive->enabled; })) {
        return hint("No volume is refined. Select one under Place.");
    }
    fields.enter("adaptive");
    fields.amount("Error", "error", adaptive.error, {0.005f, 0.9f, "%.3g"});
    fields.amount("Finest", "min_spacing", adaptive.min_spacing, {0.001f, 1000, "%.3g m"});
    fields.amount("Most bytes", "max_bytes", adaptive.max_bytes, {10'000, 1e9f, "%.0f"});
}

void lightmap_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    fields.flag("Bake lightmaps", "lightmaps", settings.lightmaps.has_value());
    if (!settings.lightmaps) return;
    const bake::LightmapSettings& lightmaps = *settings.lightmaps;
    fields.enter("lightmaps");
    fields.optional_amount("Texel", "texel_size", lightmaps.texel_size, 0.2f, {0.001f, 100, "%.3g m"});
    fields.power_of_two("Largest page", "max_size", lightmaps.max_size, 256, 16384);
    fields.choice("Format", "format", static_cast<int>(lightmaps.format), {"rgb9e5", "bc6h"});
    fields.count("Mip levels", "mips", lightmaps.mips, 0, 4);
    fields.flag("Directional, for normal maps", "directional", lightmaps.directional);
    fields.enter("");
    fields.flag("Ambient occlusion", "ambient_occlusion", settings.ambient_occlusion.has_value());
    if (!settings.ambient_occlusion) return;
    fields.enter("ambient_occlusion");
    fields.amount("Distance", "distance", settings.ambient_occlusion->distance, {0.01f, 100, "%.3g m"});
    fields.slider("Strength", "strength", settings.ambient_occlusion->strength, {0, 1, "%.2f"});
}

void auto_reflection_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    if (settings.reflection_probes && !settings.reflection_probes->empty()) return hint("They are listed under Place.");
    if (bool is_on = !settings.reflection_probes; ImGui::Checkbox("One for each room", &is_on))
        fields.set("reflection_probes", is_on ? "\"auto\"" : "[]");
    if (settings.reflection_probes) return;
    fields.enter("auto_reflections");
    fields.power_of_two("Resolution", "resolution", settings.auto_reflections.resolution, 8, 2048);
}

void look_and_size_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    fields.slider("Bounce", "bounce", settings.bounce, {0, 4, "%.2f"});
    fields.flag("Band 2, for truer characters", "band2", settings.band2);
    const auto max_bytes = settings.max_bytes ? std::optional(static_cast<float>(*settings.max_bytes)) : std::nullopt;
    fields.optional_amount("File's bytes", "max_bytes", max_bytes, 5e6f, {10'000, 4e9f, "%.0f"}, "no limit");
}

void level_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    constexpr std::array metres{1.0f, 0.01f, 0.001f, 0.0254f, 0.3048f};
    const float scale = settings.unit_scale.value_or(1);
    auto unit = static_cast<int>(std::ranges::find(metres, scale) - metres.begin());
    if (ImGui::Combo("Scene's unit", &unit, "Metres\0Centimetres\0Millimetres\0Inches\0Feet\0"))
        fields.set("unit_scale", json_number(metres[unit]));
    if (unit == std::ssize(metres)) hint("It is " + json_number(scale) + " m.");
    fields.names("Left out", "exclude_nodes", settings.exclude_nodes);
    fields.names("No shadow", "no_shadow_nodes", settings.no_shadow_nodes);
    fields.names("Silenced", "silence", settings.silence);
}

}  // namespace

void bake_tab(Session& session) {
    Fields fields(session);
    const bake::Settings& settings = session.settings();
    if (section("Quality")) quality_fields(fields, settings);
    if (section("Lightmaps")) lightmap_fields(fields, settings);
    if (section("Bricks")) brick_fields(fields, settings);
    if (section("Reflection probes")) auto_reflection_fields(fields, settings);
    if (section("Look and size")) look_and_size_fields(fields, settings);
    if (section("Nodes and units")) level_fields(fields, settings);
}

}  // namespace libprobe::viewer
