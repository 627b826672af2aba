#include "libprobe/runtime/reflection_set.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

void lighting_section(View& view) {
    Switches& switches = view.switches;
    ImGui::Checkbox("Flat ambient (B)", &switches.flat_ambient);
    ImGui::Checkbox("Indirect light only (I)", &switches.indirect_only);
    ImGui::Checkbox("Leak guard (G)", &switches.leak_guard);
    ImGui::Checkbox("Specular", &switches.specular);
    combo("Lightmaps (M)", switches.lightmaps, "Off\0Light\0Charts\0Texel density\0");
    if (switches.lightmaps == LightmapView::texels) hint("Blue 2.5 cm, green 10 cm, red 40 cm");
    combo("Sun's shadow", switches.sun_filter, "PCF\0PCSS\0VSSM\0");
    combo("Basis (Z)", switches.basis, "Linear\0ZH3\0Ambient cube\0Band 2, or else ZH3\0");
    if (ImGui::SliderFloat("##exposure", &view.exposure, -20, 20, "%+.1f stops", ImGuiSliderFlags_AlwaysClamp)) {
        view.auto_exposure = false;
    }
    ImGui::SameLine();
    ImGui::Checkbox("Auto (X)", &view.auto_exposure);
}

void probes_section(View& view, Session& session) {
    const BakedLight& light = *session.light().baked;
    Overlays& overlays = view.overlays;
    std::size_t count = 0;
    for (std::size_t i = 0; i < light.probes().volume_count(); ++i) count += light.probes().volume(i).probe_count;
    ImGui::TextDisabled("%zu light, %zu reflection", count, runtime::ReflectionSet(light.probes()).size());

    if (combo("Show (P)", overlays.probes, "None\0Irradiance\0L0 only\0Validity\0Quantization\0"))
        show_probes(view, session, overlays.probes);
    if (overlays.probes == ProbeColors::validity) hint("Green valid, orange moved, red not valid");
    if (overlays.probes == ProbeColors::quantization_error) {
        if (light.knows_quantization_error()) {
            hint("Blue 0, yellow 2.5%, red 5%");
        } else if (session.baked() && session.baked()->knows_quantization_error()) {
            hint("It is known only for the light as baked, in its default mix.");
        } else if (button("Measure it", !session.has_job(), "Bakes the floats that were packed")) {
            session.measure_quantization();
        }
    }
    ImGui::SliderFloat("Size", &overlays.probe_radius, 0.02f, 0.4f, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    if (int choice = overlays.slice_axis + 1; ImGui::Combo("Slice (K)", &choice, "None\0X\0Y\0Z\0")) {
        set_slice_axis(view, choice - 1);
    }
    if (const int axis = overlays.slice_axis; axis >= 0) {
        const Bounds& bounds = session.level()->world.bounds();
        ImGui::SliderFloat("At ([ ])", &overlays.slice_at, bounds.min()[axis], bounds.max()[axis], "%.2f m");
        ImGui::Checkbox("Cut the level there (L)", &overlays.cut_away);
    }
    ImGui::Checkbox("Bricks (V)", &overlays.bricks);
    if (overlays.bricks) hint("Red 1/8 m, yellow 1/4, green 1/2, cyan 1, blue 2, magenta 4");
    ImGui::Checkbox("Reflection probes (R)", &overlays.mirror_balls);
    if (overlays.mirror_balls) unit_slider("Roughness##balls", overlays.ball_roughness);
}

void character_section(Interaction& state) {
    View& view = state.view;
    ImGui::Checkbox("Visible", &view.character.visible);
    ImGui::SameLine();
    ImGui::Checkbox("Walks (Space)", &state.walking);
    ImGui::Checkbox("Its probes and weights (T)", &view.overlays.character_probes);
    combo("Shading (C)", view.switches.character_shading, "PBR\0Blinn-Phong\0Gouraud\0Flat\0");
    unit_slider("Metalness", view.character.metallic);
    unit_slider("Roughness", view.character.roughness);
}

void camera_section(Interaction& state) {
    ImGui::Checkbox("Orbit (O)", &state.orbiting);
    ImGui::SameLine();
    const Vector3& eye = state.view.camera.eye;
    ImGui::TextDisabled("%.1f,%.1f,%.1f", eye.x(), eye.y(), eye.z());
}

}  // namespace

void view_tab(Interaction& state, Session& session) {
    if (section("Lighting")) lighting_section(state.view);
    if (section("Probes")) probes_section(state.view, session);
    if (section("Character")) character_section(state);
    if (section("Camera")) camera_section(state);
}

}  // namespace libprobe::viewer
