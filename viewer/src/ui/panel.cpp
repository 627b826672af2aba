#include "ui/panel.hpp"

#include <fmt/core.h>

#include "ui/controls.hpp"
#include "ui/dialogs.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

std::string state_of_work(const Session& session) {
    const BakedLight* baked = session.baked();
    std::string text = session.shows_sketch()         ? "Sketch"
                       : !baked                       ? "Not baked"
                       : baked->probes().is_preview() ? "Preview"
                                                      : "Baked";
    if (session.is_outdated()) text += ", out of date";
    return session.file().is_edited() || session.has_unsaved_bake() ? text + ", not saved" : text;
}

void tool_bar(Interaction& state, Session& session) {
    if (!ImGui::BeginMainMenuBar()) return;
    if (button("Open", true, "Ctrl + O")) ask_to_open(state, session);
    if (button("Save", true, "Ctrl + S. With Shift, under other names"))
        save_work(state, session, ImGui::GetIO().KeyShift);
    if (button("Undo", session.file().can_undo(), "Ctrl + Z")) session.undo();
    if (button("Redo", session.file().can_redo(), "Ctrl + Y")) session.redo();
    ImGui::Separator();
    if (button("Preview", !session.is_baking(), "F5. A rough bake, which is not saved"))
        session.bake(BakeKind::preview);
    if (button("Bake", !session.is_baking(), "F6")) session.bake(BakeKind::full);
    if (button("Export", session.baked() && !session.has_job(), "Ctrl + E. It saves first"))
        ask_to_export(state, session);
    ImGui::Separator();
    if (button("?", true, "Keys (H)")) state.show_help = !state.show_help;
    ImGui::TextColored(session.is_outdated() ? ImVec4(1, 0.75f, 0.3f, 1) : ImVec4(0.7f, 0.7f, 0.7f, 1), "%s",
                       state_of_work(session).c_str());
    ImGui::EndMainMenuBar();
}

void tab_buttons(Interaction& state, const Session& session) {
    const std::size_t faults = session.faults().size();
    const std::array<std::string, 5> names{"View", "Light", "Place", "Bake",
                                           faults > 0 ? fmt::format("Faults {}###faults", faults) : "Faults###faults"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool is_open = state.tab == static_cast<Tab>(i);
        if (i > 0) ImGui::SameLine(0, 4);
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetStyleColorVec4(is_open ? ImGuiCol_ButtonActive : ImGuiCol_Tab));
        if (ImGui::Button(names[i].c_str(), {i + 1 < names.size() ? 45.0f : 72.0f, 0})) state.tab = static_cast<Tab>(i);
        ImGui::PopStyleColor();
    }
}

void tabs_window(Interaction& state, Session& session) {
    constexpr float width = 300, field_width = 165;
    anchor_next_window(0, 0);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetMainViewport()->WorkSize.y - 2 * panel_margin});
    if (ImGui::Begin("Panel", nullptr, fitted_window | ImGuiWindowFlags_NoTitleBar)) {
        tab_buttons(state, session);
        ImGui::PushID(static_cast<int>(state.tab));
        ImGui::PushItemWidth(field_width);
        if (state.tab == Tab::view) view_tab(state, session);
        if (state.tab == Tab::light) light_tab(state, session);
        if (state.tab == Tab::place) place_tab(state, session);
        if (state.tab == Tab::bake) bake_tab(session);
        if (state.tab == Tab::faults) faults_tab(state, session);
        ImGui::PopItemWidth();
        ImGui::PopID();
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

void status_window(Session& session, bool with_notice) {
    const Activity activity = session.activity();
    const std::string& message = session.error().empty() && with_notice ? session.notice() : session.error();
    if (activity.name.empty() && message.empty()) return;
    anchor_next_window(1, 1);
    if (ImGui::Begin("Status", nullptr,
                     fitted_window | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing)) {
        constexpr float width = 280;
        if (!message.empty()) {
            ImGui::PushTextWrapPos(width + panel_margin);
            ImGui::TextColored(session.error().empty() ? ImVec4(1, 1, 1, 1) : ImVec4(1, 0.4f, 0.4f, 1), "%s",
                               message.c_str());
            ImGui::PopTextWrapPos();
            if (ImGui::IsItemClicked()) session.dismiss_messages();
        }
        if (!activity.name.empty()) {
            ImGui::ProgressBar(activity.progress, {session.has_job() ? width - 58 : width, 0}, activity.name.c_str());
            if (session.has_job() && (ImGui::SameLine(), button("Cancel", true, "F8"))) session.cancel();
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
    if (state.show_panel) tool_bar(state, session);
    check_selection(state, session);
    if (state.show_panel) tabs_window(state, session);
    std::optional<ProbeId>& selected = state.view.overlays.selected;
    const BakedLight& light = *session.light().baked;
    if (selected && !(light.contains(*selected) && probe_window(light, *selected))) selected.reset();
    status_window(session, state.show_panel);
    if (state.show_help) help_window(state.show_help);
    draw_dialog(state, session);
    check_selection(state, session);
}

}  // namespace libprobe::viewer
