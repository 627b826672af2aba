#pragma once

#include "baked_light.hpp"

struct GLFWwindow;

namespace libprobe::viewer {

/// Dear ImGui, drawing into the bound framebuffer of the current context.
class Gui {
public:
    /// With no window it takes no input, and its frames have this size.
    Gui(GLFWwindow* window, Size size);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    void begin_frame() const;
    void end_frame() const;

private:
    GLFWwindow* window_;
};

/// Writes its weight beside each probe that lights the character.
void draw_weight_labels(const View& view, const BakedLight& light);

}  // namespace libprobe::viewer
