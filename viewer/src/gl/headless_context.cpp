#include "gl/headless_context.hpp"

#define EGL_NO_X11
#include <epoxy/egl.h>
#undef EGL_NO_X11

#include <array>
#include <stdexcept>

namespace libprobe::viewer::gl {

HeadlessContext::HeadlessContext() {
    // Epoxy aborts on a call that it cannot resolve, so ask first.
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    }
    if (display_ && eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API)) {
        constexpr std::array<EGLint, 7> attributes{
            EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
        EGLContext context = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return;
    }
    throw std::runtime_error(
        "cannot start OpenGL 3.3 without a display. It needs Mesa's EGL: install libegl1 and libgl1-mesa-dri.");
}

HeadlessContext::~HeadlessContext() {
    // The display stays initialized: terminating it unloads the driver, whose libraries then leak their globals.
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context);
}

}  // namespace libprobe::viewer::gl
