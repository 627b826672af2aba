#pragma once

// OpenGL 3.3 objects that delete themselves. All need a current context.

#include <epoxy/gl.h>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "math.hpp"

namespace libprobe::viewer::gl {

class Object {
public:
    using Deleter = void (*)(GLuint);

    Object() = default;
    Object(GLuint id, Deleter deleter) : id_(id), deleter_(deleter) {}
    Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)), deleter_(other.deleter_) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(id_, other.id_);
        std::swap(deleter_, other.deleter_);
        return *this;
    }
    ~Object() {
        if (id_ != 0) deleter_(id_);
    }

    [[nodiscard]] GLuint id() const { return id_; }

private:
    GLuint id_ = 0;
    Deleter deleter_ = nullptr;
};

struct Texture {
    GLenum target = GL_TEXTURE_2D;
    Object object;
};

// Each of these leaves the new object bound.

[[nodiscard]] Object make_vertex_array();
[[nodiscard]] Object make_buffer(GLenum target, std::span<const std::byte> bytes);
/// Clamped at its edges, and with no storage yet.
[[nodiscard]] Texture make_texture(GLenum target, GLint filter);
/// A 2D texture to draw into.
[[nodiscard]] Texture make_target(Size size, GLenum format);
[[nodiscard]] Object make_framebuffer(const std::vector<const Texture*>& colors, const Texture* depth = nullptr);

/// Has OpenGL's default state.
[[nodiscard]] Object make_sampler();

/// Feeds floats from the bound array buffer to an attribute of the bound vertex array.
void set_attribute(GLuint location, GLint floats, std::size_t stride = 0, std::size_t offset = 0, GLuint divisor = 0);

void draw_into(GLuint framebuffer, Size size);
[[nodiscard]] int limit(GLenum name);
/// True of Mesa's renderers that run on the CPU.
[[nodiscard]] bool is_software_renderer();

}  // namespace libprobe::viewer::gl
