#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gl/objects.hpp"

namespace libprobe::viewer::gl {

/// The pieces of GLSL 3.30 that make up one stage, in order, without a #version line.
using Sources = std::vector<std::string_view>;

/// The setters act on the program in use, and ignore a uniform that the compiler removed.
class Program {
public:
    /// Throws std::runtime_error with the compiler's log.
    Program(const Sources& vertex, const Sources& fragment);

    void use() const { glUseProgram(program_.id()); }

    void set(const char* name, int value) const { glUniform1i(location(name), value); }
    void set(const char* name, float value) const { glUniform1f(location(name), value); }
    void set(const char* name, const Vector2& value) const { glUniform2fv(location(name), 1, value.data()); }
    void set(const char* name, const Vector3& value) const { glUniform3fv(location(name), 1, value.data()); }
    void set(const char* name, const Vector4& value) const { glUniform4fv(location(name), 1, value.data()); }
    void set(const char* name, const Matrix3& value) const;
    void set(const char* name, const Matrix4& value) const;
    void set(const char* name, const std::vector<Vector4>& values) const;

    /// Gives the sampler uniform `name` a texture unit of its own, and binds the texture there.
    void bind(const char* name, const Texture& texture, GLuint sampler = 0);

private:
    [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(program_.id(), name); }

    Object program_;
    std::map<GLint, int> units_;  ///< By location.
};

}  // namespace libprobe::viewer::gl
