// Through EGL, which needs no display.

#define EGL_NO_X11
#include <epoxy/egl.h>
#undef EGL_NO_X11

#include <array>
#include <stdexcept>

#include "gl/headless_context.hpp"

namespace libprobe::viewer::gl {

HeadlessContext::HeadlessContext() {
    // Epoxy aborts on a call that it cannot resolve, so ask first.
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        handle_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    }
    if (handle_ && eglInitialize(handle_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API)) {
        constexpr std::array<EGLint, 7> attributes{
            EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
        EGLContext context = eglCreateContext(handle_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context && eglMakeCurrent(handle_, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return;
    }
    throw std::runtime_error(
        "cannot start OpenGL 3.3 without a display. It needs Mesa's EGL: install libegl1 and libgl1-mesa-dri.");
}

HeadlessContext::~HeadlessContext() {
    // The display stays initialized: terminating it unloads the driver, whose libraries then leak their globals.
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(handle_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(handle_, context);
}

}  // namespace libprobe::viewer::gl
