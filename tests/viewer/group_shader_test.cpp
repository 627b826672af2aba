// Runs the light occlusion and the arithmetic of libprobe.glsl, and a mixed set, beside the C++ runtime.

#include "core/random_groups.hpp"
#include "gl/headless_context.hpp"
#include "gl/light_textures.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/sh_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;

TEST_CASE("the shader gives the runtime's light occlusion, mix and arithmetic") {
    namespace gl = viewer::gl;
    std::mt19937 random(3);
    const runtime::ProbeSet baked(std::make_shared<BakedLevel>(test::grouped_street(random)));
    runtime::LightMix mix(baked);
    mix.set(0, 0);
    const runtime::ProbeSet probes = runtime::mixed(baked, mix);

    const gl::HeadlessContext context;
    gl::Program program(
        {"void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }"},
        {runtime::glsl_light_probes(), R"(out vec4 answers[2];
        void main() {
            vec3 point = vec3(gl_FragCoord.x / 6.4, gl_FragCoord.y / 8.5, 1.3);
            LibprobeSh light = libprobe_sample(point) + libprobe_point_light(vec3(1, 2, 3), vec3(4, 5, 6), 9.0) +
                               libprobe_directional_light(vec3(0.6, 0, 0.8), vec3(1, 0, 2));
            light = libprobe_rotated(libprobe_tinted(light, vec3(1, 2, 3)), mat3(0, 1, 0, 0, 0, 1, 1, 0, 0));
            answers[0] = libprobe_occlusion(point);
            answers[1] = vec4(libprobe_linear_irradiance(light, vec3(0.48, 0.6, 0.64)), 0.0);
        })"});
    constexpr viewer::Size size{256, 16};
    viewer::LightTextures textures;
    textures.update(probes);
    const gl::Texture first = gl::make_target(size, GL_RGBA32F), second = gl::make_target(size, GL_RGBA32F);
    const gl::Object framebuffer = gl::make_framebuffer({&first, &second}), no_attributes = gl::make_vertex_array();
    gl::draw_into(framebuffer.id(), size);
    program.use();
    textures.bind(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    std::array<std::vector<std::array<float, 4>>, 2> answers;
    for (int i = 0; i < 2; ++i) {
        answers[i].resize(size.area());
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_FLOAT, answers[i].data());
    }

    float worst = 0;
    for (int i = 0; i < size.width * size.height; ++i) {
        const int row = i / size.width;
        const Vec3 point{(i % size.width + 0.5f) / 6.4f, (row + 0.5f) / 8.5f, 1.3f};
        for (int channel = 0; channel < 4; ++channel)
            worst = std::max(worst, std::abs(answers[0][i][channel] - probes.occlusion(point)[channel]));
        const RadianceSh lit = runtime::with_directional_light(
            runtime::with_point_light(probes.sample(point), {1, 2, 3}, {4, 5, 6}, 9), {0.6f, 0, 0.8f}, {1, 0, 2});
        const Rgb lux =
            linear_irradiance(runtime::rotated(runtime::scaled(lit, {1, 2, 3}), {1, 1, 1, 1}), {0.48f, 0.6f, 0.64f});
        worst = std::max({worst, std::abs(answers[1][i][0] / lux.r - 1), std::abs(answers[1][i][2] / lux.b - 1)});
    }
    CHECK(worst < 0.01f);
}
