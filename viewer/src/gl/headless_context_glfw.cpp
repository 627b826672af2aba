// Through a hidden window, for the systems that have no EGL.

#include <GLFW/glfw3.h>

#include <stdexcept>

#include "gl/headless_context.hpp"

namespace libprobe::viewer::gl {

HeadlessContext::HeadlessContext() {
    if (glfwInit()) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        handle_ = glfwCreateWindow(1, 1, "probe-view", nullptr, nullptr);
    }
    if (handle_ == nullptr) throw std::runtime_error("cannot start OpenGL 3.3. Install the graphics card's driver.");
    glfwMakeContextCurrent(static_cast<GLFWwindow*>(handle_));
}

HeadlessContext::~HeadlessContext() {
    glfwDestroyWindow(static_cast<GLFWwindow*>(handle_));
}

}  // namespace libprobe::viewer::gl
