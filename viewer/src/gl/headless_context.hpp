#pragma once

namespace libprobe::viewer::gl {

/// An OpenGL 3.3 core context with no window and no display, current on this thread while the object lives.
class HeadlessContext {
public:
    /// Throws std::runtime_error.
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    void* display_ = nullptr;  ///< An EGLDisplay. EGL's header stays out of this one, since it may bring in Xlib's.
};

}  // namespace libprobe::viewer::gl
