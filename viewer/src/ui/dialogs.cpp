#include "ui/dialogs.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cctype>

#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& file) {
    std::error_code missing;
    return exists(file, missing);
}

bool is_enter(int key) {
    return key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER;
}

/// The last row of a dialog. Returns true if it is accepted.
bool accept_or_cancel(Dialog& dialog, const char* verb, bool is_ready, bool takes_enter = true) {
    const bool is_accepted = button(verb, is_ready) || (is_ready && takes_enter && is_enter(dialog.key));
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) dialog.key = GLFW_KEY_ESCAPE;
    return is_accepted;
}

void path_input(const char* label, std::string& path, bool takes_focus) {
    ImGui::TextUnformatted(label);
    ImGui::SetNextItemWidth(-1);
    if (takes_focus && ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    text_input(fmt::format("##{}", label).c_str(), path);
}

/// Folders first, each with a slash at its end.
std::vector<std::string> entries_of(const fs::path& folder, std::span<const char* const> extensions) {
    std::vector<std::string> names{"../"};
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = path_text(entry->path().filename());
        std::string extension = path_text(entry->path().extension());
        for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        if (name.starts_with('.')) continue;
        if (std::error_code unreadable; entry->is_directory(unreadable)) {
            names.push_back(name + '/');
        } else if (std::ranges::count(extensions, extension) > 0) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
    return names;
}

void open_dialog(Interaction& state, Session& session) {
    hint("A level opens with the .json and .probes files of its own name.");
    if (!choose_file(state.dialog, "A level, settings or a bake",
                     std::array{".glb", ".gltf", ".json", ".jsonc", ".probes"}))
        return;
    open_files(state, session, with_siblings(text_path(state.dialog.path)));
}

void sky_image_dialog(Dialog& dialog, Session& session) {
    if (!choose_file(dialog, "An equirectangular image", std::array{".hdr", ".exr"})) return;
    session.edit([&](JsonText& json) {
        json.remove(dialog.sky + "/color");
        json.set(dialog.sky + "/image", json_path(text_path(dialog.path), session.file().path().parent_path()));
    });
    dialog = {};
}

void save_dialog(Interaction& state, Session& session) {
    Dialog& dialog = state.dialog;
    // Only a file that is open can be written without losing what is in it.
    const auto replaces = [](const std::string& typed, const fs::path& open) {
        const bool is_other = is_there(text_path(typed)) && text_path(typed) != open;
        if (is_other) ImGui::TextColored({1, 0.75f, 0.3f, 1}, "That file exists, and all in it would be lost.");
        return is_other;
    };
    path_input("Settings", dialog.path, true);
    bool is_replacing = replaces(dialog.path, session.sources().settings);
    if (session.has_unsaved_bake()) {
        path_input("Bake", dialog.baked_path, false);
        is_replacing |= replaces(dialog.baked_path, session.sources().baked);
    } else {
        hint("There is no new full bake to save with them.");
    }
    if (!session.error().empty()) hint(session.error());
    const bool is_named = !dialog.path.empty() && !dialog.baked_path.empty();
    if (!accept_or_cancel(dialog, is_replacing ? "Replace" : "Save", is_named, !is_replacing)) return;
    if (session.save(text_path(dialog.path), text_path(dialog.baked_path))) carry_on(state, session);
}

void unsaved_dialog(Interaction& state, Session& session) {
    if (session.file().is_edited()) ImGui::TextUnformatted("The settings have changes that are not saved.");
    if (session.has_unsaved_bake()) ImGui::TextUnformatted("The bake is not saved.");
    if (session.is_baking()) ImGui::TextUnformatted("A bake is under way, and would be lost even if you save.");
    if (ImGui::Button("Discard (D)") || state.dialog.key == GLFW_KEY_D) return carry_on(state, session);
    ImGui::SameLine();
    if (accept_or_cancel(state.dialog, "Save (Enter)", true)) save_work(state, session);
}

void export_dialog(Interaction& state, Session& session) {
    bake::ExportRequest& request = state.export_request;
    const bool has_lightmaps = session.light().lightmap_layout != nullptr;
    for (const bake::ExportFormatInfo& format : bake::export_formats) {
        ImGui::BeginDisabled(format.level == bake::LevelUse::always && !has_lightmaps);
        const std::string label = fmt::format("{:6} {}", format.name, format.description);
        if (ImGui::RadioButton(label.c_str(), request.format == format.format)) request.format = format.format;
        ImGui::EndDisabled();
    }
    ImGui::Checkbox("Reflection probes", &request.with_reflections);
    if (info_of(request.format).takes_zstd && has_lightmaps) {
        ImGui::SameLine();
        ImGui::Checkbox("Compress lightmaps (Zstandard)", &request.use_zstd);
    }
    path_input("Folder", state.dialog.path, true);
    if (!has_lightmaps) hint("This bake has no lightmaps. Turn them on under Bake.");
    if (!session.groups().is_default()) hint("It will hold the mix of light groups that is shown.");
    if (session.baked() && session.baked()->probes().is_preview()) hint("This is only a preview. Bake first.");
    if (session.is_outdated()) hint("The bake is older than the last changes. Bake first.");
    if (!accept_or_cancel(state.dialog, "Export", !state.dialog.path.empty())) return;
    request.folder = text_path(std::exchange(state.dialog, {}).path);
    session.export_bake(request);
}

}  // namespace

bool choose_file(Dialog& dialog, const char* label, std::span<const char* const> extensions) {
    path_input(label, dialog.path, true);
    const fs::path typed = text_path(dialog.path), folder = typed.has_parent_path() ? typed.parent_path() : ".";
    bool is_chosen = false;
    if (ImGui::BeginListBox("##files", {-1, 8 * ImGui::GetTextLineHeightWithSpacing()})) {
        for (const std::string& name : entries_of(folder, extensions)) {
            if (!ImGui::Selectable(name.c_str(), path_text(typed.filename()) == name,
                                   ImGuiSelectableFlags_AllowDoubleClick))
                continue;
            dialog.path = path_text((folder / text_path(name)).lexically_normal());
            is_chosen = !name.ends_with('/') && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::EndListBox();
    }
    std::error_code missing;
    return accept_or_cancel(dialog, "Open", fs::is_regular_file(text_path(dialog.path), missing)) || is_chosen;
}

void draw_dialog(Interaction& state, Session& session) {
    constexpr std::array titles{"", "Open", "Sky image", "Save", "Unsaved work", "Export"};
    const Dialog::Kind kind = state.dialog.kind;
    if (kind == Dialog::Kind::none) return;
    const char* title = titles[static_cast<int>(kind)];
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    anchor_next_window(0.5f, 0.5f);
    ImGui::SetNextWindowSize({dialog_width, 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize)) return;
    if (kind == Dialog::Kind::open) open_dialog(state, session);
    if (kind == Dialog::Kind::sky_image) sky_image_dialog(state.dialog, session);
    if (kind == Dialog::Kind::save) save_dialog(state, session);
    if (kind == Dialog::Kind::unsaved) unsaved_dialog(state, session);
    if (kind == Dialog::Kind::export_bake) export_dialog(state, session);
    if (std::exchange(state.dialog.key, 0) == GLFW_KEY_ESCAPE) state.dialog = {};
    if (state.dialog.kind != kind) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace libprobe::viewer
