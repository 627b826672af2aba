#include "ui/panel.hpp"

#include <imgui.h>

#include "libprobe/runtime/reflection_set.hpp"

namespace libprobe::viewer {
namespace {

constexpr float panel_margin = 8;
constexpr ImGuiWindowFlags fitted_window = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;

/// Puts the next window against the sides that `x` and `y` name: 0 is the left or the top, and 1 the right or bottom.
void anchor_next_window(float x, float y) {
    const ImVec2 size = ImGui::GetIO().DisplaySize, room(size.x - 2 * panel_margin, size.y - 2 * panel_margin);
    ImGui::SetNextWindowPos({panel_margin + x * room.x, panel_margin + y * room.y}, ImGuiCond_Always, {x, y});
    ImGui::SetNextWindowSizeConstraints({0, 0}, room);
}

/// `names` has a zero byte after each.
template <class Enum>
void combo(const char* label, Enum& value, const char* names) {
    int index = static_cast<int>(value);
    if (ImGui::Combo(label, &index, names)) value = static_cast<Enum>(index);
}

void unit_slider(const char* label, float& value) {
    ImGui::SliderFloat(label, &value, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
}

bool section(const char* title) {
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

/// The sky seen from above, with the zenith in the middle and the way that the camera looks at the top.
void sun_dial(Session& session, const Camera& camera) {
    const std::optional<Vector3> sun = session.toward_sun();
    if (!sun) return;
    constexpr float radius = 36;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), center(corner.x + radius, corner.y + radius);
    const Eigen::AngleAxisf from_dial(camera.yaw, Vector3::UnitY());
    ImGui::InvisibleButton("sun", {2 * radius, 2 * radius});
    if (ImGui::IsItemActive()) {
        const ImVec2 mouse = ImGui::GetMousePos();
        Vector2 place = Vector2(mouse.x - center.x, mouse.y - center.y) / radius;
        if (place.norm() > 0.998f) place = 0.998f * place.normalized();
        session.move_sun(from_dial * Vector3(place.x(), std::sqrt(1 - place.squaredNorm()), place.y()));
    }
    const Vector3 on_dial = from_dial.inverse() * *sun;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddCircleFilled(center, radius, IM_COL32(45, 85, 145, 255));
    canvas.AddCircleFilled({center.x + radius * on_dial.x(), center.y + radius * on_dial.z()}, 6,
                           IM_COL32(255, 220, 80, 255));
    ImGui::SameLine();
    ImGui::Text("\nDrag the sun.\nIt is %.0f degrees up.", std::asin(sun->y()) / degree);
}

void lighting_section(View& view, Session& session) {
    Switches& switches = view.switches;
    ImGui::Checkbox("Flat ambient (B)", &switches.flat_ambient);
    ImGui::Checkbox("Indirect light only (I)", &switches.indirect_only);
    ImGui::Checkbox("Leak guard (G)", &switches.leak_guard);
    ImGui::Checkbox("Specular", &switches.specular);
    combo("Lightmaps", switches.lightmaps, "Off\0Light\0Charts\0Texels\0");
    combo("Basis (Z)", switches.basis, "Linear\0ZH3\0Ambient cube\0");
    if (ImGui::SliderFloat("##exposure", &view.exposure, -20, 20, "%+.1f stops", ImGuiSliderFlags_AlwaysClamp)) {
        view.auto_exposure = false;
    }
    ImGui::SameLine();
    ImGui::Checkbox("Auto (X)", &view.auto_exposure);
    sun_dial(session, view.camera);
}

/// A slider sets a group's brightest channel, and keeps its tint.
void groups_section(Session& session) {
    const GroupMix& groups = session.groups();
    if (float hour = groups.hour().value_or(0);
        groups.hour() && ImGui::SliderFloat("Hour", &hour, 0, 24, "%.1f", ImGuiSliderFlags_AlwaysClamp))
        session.set_hour(hour);
    for (std::size_t i = 0; i < groups.mix().size(); ++i) {
        if (groups.follows_hour(i)) continue;
        const Color weight = to_eigen(groups.mix().weight(i));
        float level = weight.maxCoeff();
        Color tint = level > 0 ? Color(weight / level) : Color::Ones();
        ImGui::PushID(static_cast<int>(i));
        bool is_changed = ImGui::SliderFloat("##weight", &level, 0, 2, "%.2f");
        ImGui::SameLine();
        is_changed |= ImGui::ColorEdit3("##tint", tint.data(), ImGuiColorEditFlags_NoInputs);
        ImGui::SameLine();
        ImGui::TextUnformatted(groups.mix().name(i).data());
        ImGui::PopID();
        if (is_changed) session.set_group(i, bake::to_rgb(tint * level));
    }
}

void probes_section(View& view, const Session& session) {
    const BakedLight& light = *session.light().baked;
    Overlays& overlays = view.overlays;
    std::size_t count = 0;
    for (std::size_t i = 0; i < light.probes().volume_count(); ++i) count += light.probes().volume(i).probe_count;
    ImGui::TextDisabled("%zu light, %zu reflection", count, runtime::ReflectionSet(light.probes()).size());

    combo("Show (P)", overlays.probes, "None\0Irradiance\0L0 only\0Validity\0Quantization\0");
    if (overlays.probes == ProbeColors::validity) ImGui::TextDisabled("Green valid, orange moved,\nred not valid");
    if (overlays.probes == ProbeColors::quantization_error) {
        ImGui::TextDisabled("%s", light.knows_quantization_error()
                                      ? "Blue 0, yellow 2.5%, red 5%"
                                      : "Not known: open a float bake,\nor the scene alone");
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
    if (overlays.bricks) ImGui::TextDisabled("Red 1/8 m, yellow 1/4, green 1/2,\ncyan 1, blue 2, magenta 4");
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

void settings_window(Interaction& state, Session& session) {
    anchor_next_window(0, 0);
    if (ImGui::Begin("libprobe (H for help)", nullptr, fitted_window)) {
        ImGui::PushItemWidth(130);
        if (section("Lighting")) lighting_section(state.view, session);
        if (session.groups().mix().size() > 0 && section("Light groups")) groups_section(session);
        if (section("Probes")) probes_section(state.view, session);
        if (section("Character")) character_section(state);
        if (section("Camera")) camera_section(state);
        ImGui::PopItemWidth();
    }
    ImGui::End();
}

/// Returns false once it is closed.
bool probe_window(const BakedLight& light, ProbeId id) {
    const runtime::ProbeInfo probe = light.probe(id);
    const auto row = [](const char* name, const Rgb& c) { ImGui::Text("%-7s %9.4g %9.4g %9.4g", name, c.r, c.g, c.b); };
    bool open = true;
    anchor_next_window(1, 0);
    if (ImGui::Begin("Probe", &open, fitted_window)) {
        const std::string name(light.probes().volume(id.volume).name);
        ImGui::Text("%zu of volume %zu %s", id.index, id.volume, name.c_str());
        ImGui::Text("At %.3f, %.3f, %.3f", probe.position.x, probe.position.y, probe.position.z);
        if (const std::optional<Vector3> home = light.lattice_point(id); !home) {
            ImGui::TextUnformatted("Extra, for a narrow space");
        } else if (probe.moved) {
            ImGui::Text("Moved from %.3f, %.3f, %.3f", home->x(), home->y(), home->z());
        } else {
            ImGui::TextUnformatted(probe.valid ? "Valid" : "Not valid: filled from its neighbours");
        }
        if (const auto error = light.quantization_error(id)) ImGui::Text("Quantization error %.2f%%", 100 * *error);
        ImGui::Separator();
        ImGui::TextDisabled("%-7s %9s %9s %9s", "", "red", "green", "blue");
        constexpr std::array names{"L0", "L1 y", "L1 z", "L1 x"};
        for (std::size_t i = 0; i < names.size(); ++i) row(names[i], probe.sh.c[i]);
        row("Lux up", irradiance(probe.sh, {0, 1, 0}));
        row("Lux down", irradiance(probe.sh, {0, -1, 0}));
    }
    ImGui::End();
    return open;
}

void status_window(const Session& session) {
    anchor_next_window(1, 1);
    if (ImGui::Begin("Status", nullptr, fitted_window | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs)) {
        constexpr float width = 260;
        if (!session.activity().empty()) ImGui::ProgressBar(session.progress(), {width, 0}, session.activity().c_str());
        if (!session.error().empty()) {
            ImGui::PushTextWrapPos(width + panel_margin);
            ImGui::TextColored({1, 0.4f, 0.4f, 1}, "%s", session.error().c_str());
            ImGui::PopTextWrapPos();
        }
    }
    ImGui::End();
}

void help_window(bool& open) {
    anchor_next_window(0.5f, 0.5f);
    if (ImGui::Begin("Help", &open, fitted_window | ImGuiWindowFlags_NoCollapse)) {
        for (const auto& [gesture, effect] : control_descriptions()) ImGui::Text("%-20s %s", gesture, effect);
        ImGui::Separator();
        ImGui::TextUnformatted(
            "Drop a scene, its settings or its bake here to open it.\nFiles reload when they change.");
    }
    ImGui::End();
}

}  // namespace

void draw_panels(Interaction& state, Session& session) {
    if (state.show_panel) settings_window(state, session);
    std::optional<ProbeId>& selected = state.view.overlays.selected;
    const BakedLight& light = *session.light().baked;
    if (selected && !(light.contains(*selected) && probe_window(light, *selected))) selected.reset();
    if (!session.activity().empty() || !session.error().empty()) status_window(session);
    if (state.show_help) help_window(state.show_help);
}

}  // namespace libprobe::viewer
