#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "math.hpp"

struct GLFWwindow;

namespace libprobe::viewer {

/// Keys, buttons and modifiers are GLFW's.
struct Event {
    enum class Kind { key, key_up, text, press, release, move, scroll, drop, close, redraw };

    Kind kind = Kind::redraw;
    int code = 0, modifiers = 0;       ///< The key, the button, or the code point of text.
    Vector2 cursor = Vector2::Zero();  ///< On the screen, as Camera has it.
    float scroll = 0;
    std::vector<std::filesystem::path> files;
};

/// A window with a current OpenGL 3.3 core context. Events are queued, so that a slow frame loses none.
class Window {
public:
    /// Throws std::runtime_error.
    explicit Window(Size size);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Waits up to `seconds` for there to be any.
    [[nodiscard]] std::vector<Event> take_events(double seconds);
    [[nodiscard]] bool is_held(int key) const;
    /// Of its framebuffer; empty while it is minimized.
    [[nodiscard]] Size size() const;
    [[nodiscard]] GLFWwindow* handle() const { return window_; }

    void set_title(const std::string& title);
    void swap_buffers() const;

private:
    static void queue(GLFWwindow* window, Event event);

    GLFWwindow* window_ = nullptr;
    std::vector<Event> events_;
    Vector2 cursor_ = Vector2::Zero();
    std::string title_;
};

}  // namespace libprobe::viewer
