#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

/// A row of wrapped text that can be clicked.
bool fault_row(const Fault& fault, bool is_selected) {
    const float width = ImGui::GetContentRegionAvail().x;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::CalcTextSize(fault.text.c_str(), nullptr, false, width);
    const bool is_clicked = ImGui::Selectable("##fault", is_selected, 0, {width, size.y});
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, corner, IM_COL32_WHITE, fault.text.c_str(), nullptr, width);
    return is_clicked;
}

void remedies(Fields& fields, const bake::Warning& warning, const bake::Scene& scene) {
    const auto add_to = [&](const char* list, const std::string& name) {
        fields.edit([list, name](JsonText& json) { json.append(list, json_string(name)); });
    };
    if (button("Silence", true, "It is as meant"))
        add_to("silence", warning.subject.empty() ? warning.code : warning.code + ':' + warning.subject);
    const bool is_in_the_way = warning.code == "hidden-sky";
    if (!is_in_the_way || std::ranges::count(scene.instances, warning.subject, &bake::Instance::name) == 0) return;
    ImGui::SameLine();
    if (ImGui::Button("Leave it out")) add_to("exclude_nodes", warning.subject);
    ImGui::SameLine();
    if (ImGui::Button("No shadow")) add_to("no_shadow_nodes", warning.subject);
}

}  // namespace

void faults_tab(Interaction& state, Session& session) {
    combo("Reference (Y)", state.view.comparison, "Off\0Split view\0Error map\0");
    if (state.view.comparison == Comparison::error) hint("Blue is too dark and red too bright, in full at 50%.");
    if (button("Verify", session.baked() && !session.has_job(),
               "F7. Compares the probes and the lightmaps with fresh paths"))
        session.verify(state.verify_points);
    ImGui::SameLine();
    if (button("Next fault", !session.faults().empty(), "N")) fly_to_next_fault(state, session);
    if (session.faults().empty()) hint(session.has_job() ? "No warnings so far." : "No warnings.");

    Fields fields(session);
    const std::vector<Fault>& faults = session.faults();
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const Fault& fault = faults[i];
        if (i == 0 || fault.heading != faults[i - 1].heading) ImGui::Separator(), hint(fault.heading);
        ImGui::PushID(static_cast<int>(i));
        const bool is_selected = state.fault && state.fault->text == fault.text;
        if (fault_row(fault, is_selected)) fly_to(state, session, fault);
        if (is_selected && fault.warning) remedies(fields, *fault.warning, session.level()->scene);
        if (fault.warning) ImGui::Spacing();
        ImGui::PopID();
    }
}

}  // namespace libprobe::viewer
