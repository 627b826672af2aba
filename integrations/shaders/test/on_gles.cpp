// A fragment shader on OpenGL ES 3, with no window. What it makes lasts until the program ends.

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <cstdio>

#include "harness.hpp"

namespace {

void attach_shader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    std::array<char, 4096> log{};
    GLint is_compiled = 0;
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    require(is_compiled != 0, log.data());
    glAttachShader(program, shader);
}

/// Leaves it bound, and with `uniform`, on a unit of its own.
GLuint make_texture(GLuint program, const char* uniform, int unit, GLenum target, GLint filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) glTexParameteri(target, name, filter);
    for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) glTexParameteri(target, name, GL_CLAMP_TO_EDGE);
    if (uniform != nullptr) glUniform1i(glGetUniformLocation(program, uniform), unit);
    return texture;
}

std::vector<Vector4> draw(GLuint program, const Job& job) {
    constexpr int line = 2048;
    const int lines = static_cast<int>((job.buffer.size() / 4 + line - 1) / line);
    std::vector<std::uint32_t> padded = job.buffer;
    padded.resize(std::size_t{4} * line * lines);
    make_texture(program, "libprobe_buffer", 0, GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, line, lines, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, padded.data());
    make_texture(program, "libprobe_atlas", 1, GL_TEXTURE_2D_ARRAY, GL_LINEAR);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGB9_E5, job.width, job.height, 6, 0, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV,
                 job.atlas.data());
    make_texture(program, "page", 2, GL_TEXTURE_2D, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, job.width, job.height, 0, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV,
                 job.atlas.data());
    make_texture(program, "queries", 3, GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 3, query_count, 0, GL_RGBA, GL_FLOAT, job.queries.data());

    const GLuint target = make_texture(program, nullptr, 4, GL_TEXTURE_2D, GL_NEAREST);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, answers_per_query, query_count);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    glViewport(0, 0, answers_per_query, query_count);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    std::vector<Vector4> answers(std::size_t{answers_per_query} * query_count);
    glReadPixels(0, 0, answers_per_query, query_count, GL_RGBA, GL_FLOAT, answers.data());
    require(glGetError() == GL_NO_ERROR, "OpenGL ES has refused a call");
    return answers;
}

}  // namespace

Device open_device(const std::string& shader) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_ES_API), "EGL has no OpenGL ES");
    constexpr std::array<EGLint, 3> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "EGL has no OpenGL ES 3");
    std::printf("%s, on %s\n", glGetString(GL_VERSION), glGetString(GL_RENDERER));

    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 300 es\n"
                  "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }");
    attach_shader(program, GL_FRAGMENT_SHADER, shader.c_str());
    glLinkProgram(program);
    glUseProgram(program);
    return [program](const Job& job) { return draw(program, job); };
}
