#include "gl/program.hpp"

#include <array>
#include <stdexcept>

namespace libprobe::viewer::gl {
namespace {

using InfoLog = std::array<char, 4096>;

Object compile(GLenum stage, const Sources& sources) {
    std::string text = "#version 330 core\n";
    for (std::size_t i = 0; i < sources.size(); ++i) {
        text.append("#line 1 ").append(std::to_string(i)).append("\n").append(sources[i]).append("\n");
    }
    Object shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
    const char* start = text.c_str();
    glShaderSource(shader.id(), 1, &start, nullptr);
    glCompileShader(shader.id());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        InfoLog log{};
        glGetShaderInfoLog(shader.id(), log.size(), nullptr, log.data());
        throw std::runtime_error(std::string("the OpenGL driver cannot compile a shader:\n") + log.data());
    }
    return shader;
}

}  // namespace

Program::Program(const Sources& vertex, const Sources& fragment)
    : program_(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }) {
    glAttachShader(program_.id(), compile(GL_VERTEX_SHADER, vertex).id());
    glAttachShader(program_.id(), compile(GL_FRAGMENT_SHADER, fragment).id());
    glLinkProgram(program_.id());
    GLint linked = GL_FALSE;
    glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        InfoLog log{};
        glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
        throw std::runtime_error(std::string("the OpenGL driver cannot link a shader:\n") + log.data());
    }
}

void Program::set(const char* name, const Matrix3& value) const {
    glUniformMatrix3fv(location(name), 1, GL_FALSE, value.data());
}

void Program::set(const char* name, const Matrix4& value) const {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, value.data());
}

void Program::set(const char* name, const std::vector<Vector4>& values) const {
    if (!values.empty()) glUniform4fv(location(name), static_cast<GLsizei>(values.size()), values.front().data());
}

void Program::bind(const char* name, const Texture& texture, GLuint sampler) {
    const GLint where = location(name);
    if (where < 0) return;
    const int unit = units_.try_emplace(where, static_cast<int>(units_.size())).first->second;
    glUniform1i(where, unit);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture.target, texture.object.id());
    glBindSampler(unit, sampler);
}

}  // namespace libprobe::viewer::gl
