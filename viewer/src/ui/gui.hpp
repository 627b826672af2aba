#pragma once

#include <span>

#include "baked_light.hpp"
#include "ui/window.hpp"

namespace libprobe::viewer {

/// Dear ImGui, drawing into the bound framebuffer of the current context.
class Gui {
public:
    /// With no window it takes no input, and its frames have this size.
    Gui(GLFWwindow* window, Size size);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    void begin_frame(std::span<const Event> events = {});
    void end_frame(bool is_drawn = true) const;

private:
    void feed(std::span<const Event> events);

    GLFWwindow* window_;
    std::optional<Vector2> cursor_;
    std::array<bool, 3> buttons_{};
};

/// Writes its weight beside each probe that lights the character.
void draw_weight_labels(const View& view, const BakedLight& light);

}  // namespace libprobe::viewer
