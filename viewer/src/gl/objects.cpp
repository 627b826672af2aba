#include "gl/objects.hpp"

#include <stdexcept>
#include <string_view>

namespace libprobe::viewer::gl {

Object make_vertex_array() {
    GLuint id = 0;
    glGenVertexArrays(1, &id);
    glBindVertexArray(id);
    return {id, [](GLuint name) { glDeleteVertexArrays(1, &name); }};
}

Object make_buffer(GLenum target, std::span<const std::byte> bytes) {
    GLuint id = 0;
    glGenBuffers(1, &id);
    glBindBuffer(target, id);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
    return {id, [](GLuint name) { glDeleteBuffers(1, &name); }};
}

Texture make_texture(GLenum target, GLint filter) {
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(target, id);
    if (target != GL_TEXTURE_BUFFER) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
        glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    return {target, {id, [](GLuint name) { glDeleteTextures(1, &name); }}};
}

Texture make_target(Size size, GLenum format) {
    Texture texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0,
                 format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
    return texture;
}

Object make_framebuffer(const std::vector<const Texture*>& colors, const Texture* depth) {
    GLuint id = 0;
    glGenFramebuffers(1, &id);
    Object framebuffer(id, [](GLuint name) { glDeleteFramebuffers(1, &name); });
    glBindFramebuffer(GL_FRAMEBUFFER, id);
    std::vector<GLenum> attachments;
    for (const Texture* color : colors) {
        attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
        glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(), color->object.id(), 0);
    }
    if (depth) glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth->object.id(), 0);
    glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
    if (colors.empty()) glReadBuffer(GL_NONE);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error("OpenGL cannot draw a picture this large. Use a smaller --size.");
    }
    return framebuffer;
}

Object make_sampler() {
    GLuint id = 0;
    glGenSamplers(1, &id);
    return {id, [](GLuint name) { glDeleteSamplers(1, &name); }};
}

void set_attribute(GLuint location, GLint floats, std::size_t stride, std::size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* start = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride), start);
    glVertexAttribDivisor(location, divisor);
}

void draw_into(GLuint framebuffer, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.width, size.height);
}

int limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

bool is_software_renderer() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

}  // namespace libprobe::viewer::gl
