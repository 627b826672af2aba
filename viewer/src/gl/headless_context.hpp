#pragma once

namespace libprobe::viewer::gl {

/// An OpenGL 3.3 core context that shows no window, current on this thread while the object lives.
class HeadlessContext {
public:
    /// Throws std::runtime_error.
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    void* handle_ = nullptr;  ///< A window or an EGLDisplay. EGL's header stays out, since it may bring in Xlib's.
};

}  // namespace libprobe::viewer::gl
