// Reads pages with runtime/shaders/libprobe_lightmaps.glsl on the OpenGL driver, whose BC6H decoder is not ours.

#include <random>

#include "core/rgb9e5.hpp"
#include "encode/bc6h_fit.hpp"
#include "gl/headless_context.hpp"
#include "gl/lightmap_textures.hpp"
#include "gl/program.hpp"
#include "libprobe/runtime/lightmaps.hpp"
#include "support/catch.hpp"

using namespace libprobe;

namespace {

/// The value of a GLSL `expression` at each texel of `page`, whose centre is `uv`.
std::vector<Rgb> read_page(const LightmapPage& page, const std::string& expression) {
    namespace gl = viewer::gl;
    const gl::HeadlessContext context;
    const std::string main = R"(uniform sampler2D page; uniform sampler2DArray slopes; out vec3 answer;
        void main() { vec2 size = vec2(textureSize(page, 0)), uv = gl_FragCoord.xy / size; answer = )" +
                             expression + "; }";
    gl::Program program(
        {"void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }"},
        {runtime::glsl_lightmaps(), main});
    const viewer::Size size{static_cast<int>(page.width), static_cast<int>(page.height)};
    const gl::LightmapTextures textures(page);
    const gl::Texture target = gl::make_target(size, GL_RGBA32F);
    const gl::Object framebuffer = gl::make_framebuffer({&target}), no_attributes = gl::make_vertex_array();
    gl::draw_into(framebuffer.id(), size);
    program.use();
    program.bind("page", textures.irradiance);
    program.bind("slopes", textures.slopes);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    std::vector<Rgb> pixels(size.area());
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_FLOAT, pixels.data());
    REQUIRE(glGetError() == GL_NO_ERROR);
    return pixels;
}

}  // namespace

TEST_CASE("the driver decodes BC6H blocks as the encoder says, and faint gradients keep their steps") {
    constexpr std::uint32_t blocks = 512;
    std::mt19937 random(1);
    const auto unit = [&] { return static_cast<float>(random() % 10000) / 10000; };
    LightmapPage page{4, 4 * blocks, LightmapFormat::bc6h, 1, {{}}};
    std::vector<Rgb> claimed;
    std::array<int, 32> modes{};
    float worst = 0;
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const bake::Color color =
            bake::Color(0.2f + unit(), 0.2f + unit(), 0.2f + unit()) * std::exp2(20 * unit() - 11);
        const float stops = std::exp2(4 - 16 * unit());  // Across the block.
        std::array<bake::Color, 16> texels;
        for (bake::Color& texel : texels) texel = color * std::exp2(stops * (unit() - 0.5f) / 2);
        const bake::Bc6hBlock encoded = bake::encode_bc6h(texels);
        page.levels[0].insert(page.levels[0].end(), encoded.words.begin(), encoded.words.end());
        claimed.insert(claimed.end(), encoded.decoded.begin(), encoded.decoded.end());
        ++modes[encoded.words[0] % 32];
        // Half a step of the 15, doubled since a half float's bits are only roughly its logarithm, and the ends'
        // rounding.
        for (int i = 0; i < 16; ++i)
            worst = std::max(worst, (bake::to_eigen(encoded.decoded[i]) - texels[i]).matrix().norm() /
                                        texels[i].matrix().norm() / (0.006f + 0.06f * stops));
    }
    CHECK(worst < 1);
    CHECK(std::ranges::count_if(modes, [](int count) { return count > 0; }) == 4);
    CHECK((read_page(page, "texelFetch(page, ivec2(gl_FragCoord.xy), 0).rgb") == claimed));
}

TEST_CASE("the shader's reads of a lightmap have their closed forms") {
    LightmapPage page{
        8, 8, LightmapFormat::rgb9e5, 1, {std::vector<std::uint32_t>(64)}, {std::vector<std::uint32_t>(192)}};
    page.levels[0][3 * 8 + 4] = encode_rgb9e5({1, 2, 4});
    std::fill_n(page.slopes[0].begin(), 64, 0xc07fU);  // Along x: red +4, and green -2.

    const auto linear = read_page(
        page, "libprobe_lightmap(page, 3.0, libprobe_lightmap_uv(uv / 2.0, vec4(2.0, 2.0, 0.25 / size.x, 0.0)))");
    CHECK_THAT(linear[3 * 8 + 4].b, WithinRel(3 * 4 * 0.75f, 0.01f));
    // A quarter of a texel along, the B-spline's weights are 27, 235, 121 and 1 over 384; on a centre 1, 4 and 1
    // over 6.
    const auto cubic = read_page(page, "libprobe_lightmap_bicubic(page, 1.0, uv + vec2(0.25 / size.x, 0.0))");
    for (int x = 2; const float weight : {1.0f, 121.0f, 235.0f, 27.0f, 0.0f}) {
        CHECK_THAT(cubic[3 * 8 + x].r, WithinAbs(weight / 384 * 4 / 6, 0.003));
        CHECK_THAT(cubic[4 * 8 + x++].r, WithinAbs(weight / 384 / 6, 0.003));
    }
    const Rgb relief =
        read_page(page, "libprobe_lightmap_relief(slopes, uv, vec3(0.0, 1.0, 0.0), vec3(0.28, 0.96, 0.0))")[0];
    CHECK_THAT(relief.r, WithinAbs(1 + 4 * 0.28, 0.01));
    CHECK_THAT(relief.g, WithinAbs(1 - 2 * 0.28, 0.01));
    CHECK_THAT(relief.b, WithinAbs(1, 0.01));
}
