#include "ui/gui.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

// Dear ImGui queues its own input since 1.87. Before that it only looks at the devices, so it is told of our events.
#define LIBPROBE_FEEDS_IMGUI (IMGUI_VERSION_NUM < 18700)

namespace libprobe::viewer {

Gui::Gui(GLFWwindow* window, Size size) : window_(window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = ImVec2(size.width, size.height);
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 5;
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg].w = 0.88f;
    style.Colors[ImGuiCol_PopupBg].w = 1;
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0};  // Fading it in would need frames while all is at rest.
    if (window_) ImGui_ImplGlfw_InitForOpenGL(window_, !LIBPROBE_FEEDS_IMGUI);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    if (window_) ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Gui::feed([[maybe_unused]] std::span<const Event> events) {
#if LIBPROBE_FEEDS_IMGUI
    ImGuiIO& io = ImGui::GetIO();
    for (const Event& event : events) {
        using enum Event::Kind;
        if (event.kind == key || event.kind == key_up) io.KeysDown[event.code] = event.kind == key;
        if (event.kind == text) io.AddInputCharacter(event.code);
        if (event.kind == scroll) io.MouseWheel += event.scroll;
        if (event.kind == move) cursor_ = event.cursor;
        if ((event.kind == press || event.kind == release) && event.code < std::ssize(buttons_))
            buttons_[event.code] = event.kind == press;
    }
    std::ranges::copy(buttons_, io.MouseDown);
    if (cursor_) io.MousePos = {(1 + cursor_->x()) / 2 * io.DisplaySize.x, (1 - cursor_->y()) / 2 * io.DisplaySize.y};
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT] || io.KeysDown[GLFW_KEY_RIGHT_ALT];
    io.KeyRepeatDelay = std::max(0.275f, 3 * io.DeltaTime);  // A key that was down for one slow frame does not repeat.
#endif
}

void Gui::begin_frame(std::span<const Event> events) {
    ImGui_ImplOpenGL3_NewFrame();
    if (window_) ImGui_ImplGlfw_NewFrame();
    feed(events);
    ImGui::NewFrame();
}

void Gui::end_frame(bool is_drawn) const {
    ImGui::Render();
    if (is_drawn) ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void draw_weight_labels(const View& view, const BakedLight& light) {
    if (!view.overlays.character_probes || !view.shows_character()) return;
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    std::vector<Eigen::AlignedBox2f> taken;
    const Vector3 up = view.camera.rotation().col(1);
    for (const auto& [volume, index, weight] : light.influences(view.character.position, view.switches.leak_guard)) {
        const Vector3 top = to_eigen(light.probe({volume, index}).position) +
                            1.4f * light.sphere_radius({volume, index}, view.overlays) * up;
        const std::optional<Vector2> screen = view.camera.project(top, size.x / size.y);
        if (!screen || screen->cwiseAbs().maxCoeff() > 1) continue;
        const std::string text = fmt::format("{:.0f}%", 100 * weight);
        const ImVec2 extent = ImGui::CalcTextSize(text.c_str());
        const float x = std::round((1 + screen->x()) / 2 * size.x - extent.x / 2);
        float y = std::round((1 - screen->y()) / 2 * size.y - extent.y - 2);
        const auto label = [&] {
            return Eigen::AlignedBox2f(Vector2(x - 3, y - 1), Vector2(x + extent.x + 3, y + extent.y + 1));
        };
        while (std::ranges::any_of(taken, [&](const auto& other) { return other.intersects(label()); })) y -= 2;
        taken.push_back(label());
        canvas.AddRectFilled({x - 3, y - 1}, {x + extent.x + 3, y + extent.y + 1}, IM_COL32(0, 0, 0, 170), 3);
        canvas.AddText({x, y}, weight > 0 ? IM_COL32_WHITE : IM_COL32(255, 110, 110, 255), text.c_str());
    }
}

}  // namespace libprobe::viewer
