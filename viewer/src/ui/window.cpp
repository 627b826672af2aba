#include "ui/window.hpp"

#include <GLFW/glfw3.h>

#include <stdexcept>
#include <utility>

#include "libprobe/path_text.hpp"

namespace libprobe::viewer {
namespace {

GLFWwindow* open_window(Size size) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        if (GLFWwindow* window = glfwCreateWindow(size.width, size.height, "probe-view", nullptr, nullptr))
            return window;
    }
    const char* description = nullptr;
    glfwGetError(&description);
    const std::string reason = description ? description : "no reason was given";
    glfwTerminate();
    throw std::runtime_error("cannot open an OpenGL 3.3 window (" + reason + "). With no display, use --screenshot.");
}

}  // namespace

Window::Window(Size size) : window_(open_window(size)) {
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
        if (action == GLFW_REPEAT || key == GLFW_KEY_UNKNOWN) return queue(window, {});
        queue(window, {action == GLFW_PRESS ? Event::Kind::key : Event::Kind::key_up, key, modifiers});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned code_point) {
        queue(window, {Event::Kind::text, static_cast<int>(code_point)});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        queue(window, {action == GLFW_PRESS ? Event::Kind::press : Event::Kind::release, button, modifiers});
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        Size points;
        glfwGetWindowSize(window, &points.width, &points.height);
        const Vector2 cursor(2 * (x + 0.5) / points.width - 1, 1 - 2 * (y + 0.5) / points.height);
        queue(window, {.kind = Event::Kind::move, .cursor = cursor});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double y) {
        queue(window, {.kind = Event::Kind::scroll, .scroll = static_cast<float>(y)});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        Event drop{Event::Kind::drop};
        for (int i = 0; i < count; ++i) drop.files.push_back(text_path(paths[i]));
        queue(window, drop);
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) { queue(window, {Event::Kind::close}); });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { queue(window, {}); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { queue(window, {}); });
}

Window::~Window() {
    glfwTerminate();
}

void Window::queue(GLFWwindow* window, Event event) {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    if (event.kind == Event::Kind::move) self.cursor_ = event.cursor;
    event.cursor = self.cursor_;
    self.events_.push_back(std::move(event));
}

std::vector<Event> Window::take_events(double seconds) {
    if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
    return std::exchange(events_, {});
}

bool Window::is_held(int key) const {
    return glfwGetKey(window_, key) == GLFW_PRESS;
}

Size Window::size() const {
    Size size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::swap_buffers() const {
    glfwSwapBuffers(window_);
}

}  // namespace libprobe::viewer
