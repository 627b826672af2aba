// Runs runtime/shaders on the OpenGL driver, and compares it with the C++ runtime at random points.

#include <bit>

#include "core/file_format.hpp"
#include "core/random_bricks.hpp"
#include "core/turned_box.hpp"
#include "gl/headless_context.hpp"
#include "gl/light_textures.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/probe_stream.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "libprobe/runtime/sh_lighting.hpp"
#include "random_level.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace libprobe;
using namespace libprobe::test;
namespace gl = viewer::gl;

namespace {

constexpr viewer::Size query_grid{64, 64};
constexpr float tolerance = 0.01f;

struct Query {
    Vec3 position;
    float roughness;
    Vec3 normal;
    float metallic;
    Vec3 to_eye;
    float dim;
};

enum Output { sh0, sh1, sh2, sh3, zh3, ambient_cube, reflection, shaded, output_count };
using Answer = std::array<Rgb, output_count>;
constexpr Rgb base_color{0.9f, 0.5f, 0.1f};

constexpr std::string_view query_shader = R"(
uniform sampler2D queries;
out vec3 answers[8];

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) * ivec2(3, 1);
    vec4 position = texelFetch(queries, at, 0), normal = texelFetch(queries, at + ivec2(1, 0), 0);
    vec4 to_eye = texelFetch(queries, at + ivec2(2, 0), 0);
    LibprobeSh light = libprobe_sample(position.xyz);
    for (int i = 0; i < 4; ++i) answers[i] = light[i];
    answers[4] = to_eye.w > 0.0 ? libprobe_irradiance_zh3(light, normal.xyz) : libprobe_irradiance(light, normal.xyz);
    answers[5] = libprobe_irradiance_ambient_cube(light, normal.xyz);
    answers[6] = libprobe_reflection(libprobe_reflection_weights(position.xyz), light, position.xyz, normal.xyz,
                                     position.w, false);
    answers[7] = libprobe_shade(light, position.xyz, normal.xyz, to_eye.xyz, vec3(0.9, 0.5, 0.1), normal.w, position.w,
                                false);
    if (to_eye.w > 0.0) {
        answers[7] = libprobe_shade_zh3(light, position.xyz, normal.xyz, to_eye.xyz, vec3(0.9, 0.5, 0.1), normal.w,
                                        position.w, true);
    }
})";

constexpr std::string_view screen_triangle = R"(
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); })";

constexpr std::string_view storage_buffer_prelude = R"(
#extension GL_ARB_shader_storage_buffer_object : require
layout(std430) readonly buffer Probes { uvec4 rows[]; };
#define LIBPROBE_ROW(index) rows[index]
uniform sampler2DArray libprobe_atlas;
#define LIBPROBE_ATLAS libprobe_atlas)";

class Gpu {
public:
    explicit Gpu(std::string_view prelude = "")
        : program_({screen_triangle},
                   {prelude, runtime::glsl_light_probes(), runtime::glsl_reflections(), query_shader}) {}

    std::vector<Answer> answer(const runtime::ProbeSet& probes, const std::vector<Query>& queries) {
        textures_.update(probes);
        const gl::Texture input = gl::make_texture(GL_TEXTURE_2D, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 3 * query_grid.width, query_grid.height, 0, GL_RGBA, GL_FLOAT,
                     queries.data());
        std::array<gl::Texture, output_count> outputs;
        std::vector<const gl::Texture*> attachments(output_count);
        for (int i = 0; i < output_count; ++i) {
            outputs[i] = gl::make_target(query_grid, GL_RGBA32F);
            attachments[i] = &outputs[i];
        }
        const gl::Object framebuffer = gl::make_framebuffer(attachments), no_attributes = gl::make_vertex_array();
        gl::draw_into(framebuffer.id(), query_grid);
        program_.use();
        textures_.bind(program_);
        program_.bind("queries", input);
        glDrawArrays(GL_TRIANGLES, 0, 3);

        std::vector<Answer> answers(queries.size());
        std::vector<Rgb> pixels(queries.size());
        for (int output = 0; output < output_count; ++output) {
            glReadBuffer(GL_COLOR_ATTACHMENT0 + output);
            glReadPixels(0, 0, query_grid.width, query_grid.height, GL_RGB, GL_FLOAT, pixels.data());
            for (std::size_t i = 0; i < pixels.size(); ++i) answers[i][output] = pixels[i];
        }
        REQUIRE(glGetError() == GL_NO_ERROR);
        return answers;
    }

private:
    gl::HeadlessContext context_;
    gl::Program program_;
    viewer::LightTextures textures_;
};

std::vector<Query> random_queries(Dice& dice, const Box& region) {
    std::vector<Query> queries(query_grid.area());
    for (Query& query : queries) {
        query = {dice.point(region), std::clamp(dice.between(-0.1f, 1.1f), 0.0f, 1.0f),
                 dice.direction(),   dice.between(0, 1),
                 dice.direction(),   static_cast<float>(dice.below(2))};
        if (dot(query.normal, query.to_eye) < 0) query.to_eye = query.to_eye * -1;
    }
    return queries;
}

float norm(const Rgb& color) {
    return length(std::bit_cast<Vec3>(color));
}

/// The worst error of one output, and where it was.
struct Worst {
    float error = 0;
    Vec3 position;

    void note(float candidate, const Query& query) {
        if (!(candidate <= error) && !std::isnan(error)) *this = {candidate, query.position};
    }
};

void compare(Gpu& gpu, const runtime::ProbeSet& probes, const std::vector<Query>& queries) {
    const std::vector<Answer> answers = gpu.answer(probes, queries);
    const runtime::ReflectionSet reflections(probes);
    std::map<std::string, Worst> worst;
    std::size_t lit = 0;
    for (std::size_t i = 0; i < queries.size(); ++i) {
        const Query& q = queries[i];
        const Answer& a = answers[i];
        const RadianceSh sh = probes.sample(q.position);
        lit += norm(sh.c[0]) > 0;
        // Irradiance is clamped at 0, so near there only an error relative to its mean says anything.
        const auto check = [&](const char* name, const Rgb& got, const Rgb& wanted) {
            const float error = norm(got - wanted);
            worst[name].note(error == 0 ? 0 : error / std::max(norm(wanted), 0.01f * norm(sh.c[0])), q);
        };
        worst["sample"].note(probe_error({{a[sh0], a[sh1], a[sh2], a[sh3]}}, sh), q);
        check("ZH3", a[zh3], irradiance(sh, q.normal));
        check("ambient cube", a[ambient_cube], runtime::irradiance(runtime::ambient_cube(sh), q.normal));
        check("reflection", a[reflection], reflections.reflection(q.position, q.normal, q.roughness));
        check("shade", a[shaded],
              reflections.shade({q.position, q.normal, base_color, q.metallic, q.roughness}, q.to_eye,
                                {.dim_reflections = q.dim > 0}));
    }
    CHECK(lit > queries.size() / 2);
    for (const auto& entry : worst) {
        const Vec3& p = entry.second.position;
        CAPTURE(entry.first, p.x, p.y, p.z);
        CHECK(entry.second.error < tolerance);
    }
}

runtime::ProbeSet probe_set(BakedLevel level) {
    index_volumes(level);
    return runtime::ProbeSet(std::make_shared<BakedLevel>(level));
}

std::shared_ptr<const ReflectionProbe> turned_reflection(Dice& dice, const Vec3& position, const TurnedBox& room) {
    ReflectionProbe probe = *random_reflection(dice, position, box_around(room), 16);
    probe.turned_box = room;
    return std::make_shared<ReflectionProbe>(probe);
}

/// Two turned rooms that overlap, and a third across a gap.
BakedLevel turned_level(Dice& dice) {
    return {{random_volume(dice, {cube(3), {3, 3, 3}}, false, false)},
            {turned_reflection(dice, {-1, 0, 0}, {{-1.5f, 0, 0}, {3, 4, 2}, yaw_rotation(0.6f)}),
             turned_reflection(dice, {0, 1, 1}, {{0, 1, 1}, {2, 3, 3}, {0.1f, -0.5f, 0.7f, 0.5f}}),
             random_reflection(dice, {3, -2, -2}, Box{{2, -3, -3}, {4, 0, -1}}, 16)}};
}

/// Nested, overlapping, flat and detached volumes, and reflection probes of every kind.
BakedLevel crowded_level(Dice& dice) {
    return {{random_volume(dice, {cube(3), {5, 4, 6}}, true, true),
             random_volume(dice, {{{-1, -3, -1}, {2, 1, 4}}, {7, 9, 11}}, false, true),
             random_volume(dice, {{{0, 0, -2}, {4, 2, 2}}, {6, 1, 6}}, true, false),
             random_volume(dice, {{{-4, 3.5f, -4}, {-2, 3.5f, 0}}, {3, 1, 2}}, false, false)},
            {random_reflection(dice, {0, 0, 0}, cube(3), 16),
             random_reflection(dice, {1, 1, 1}, Box{{0, 0, 0}, {2, 2, 2}}, 64),
             random_reflection(dice, {-1, 1, 0}, Box{{-3, -2, -3}, {2.5f, 3, 3}}, 32),
             random_reflection(dice, {0, 1, 1}, Box{{-2, -3, -2}, {3, 3, 3.5f}}, 16),
             random_reflection(dice, {1, -1, 0}, Box{{-2.5f, -3, -3}, {3.5f, 2, 3}}, 16),
             random_reflection(dice, {3, 3, -3}, {}, 128), random_reflection(dice, {-3, 3, 3}, {}, 16)}};
}

}  // namespace

TEST_CASE("the shaders agree with the runtime", "[shaders]") {
    Gpu gpu;
    Dice dice(1);

    for (const bool packed : {true, false}) {
        for (const bool guarded : {true, false}) {
            CAPTURE(packed, guarded);
            compare(gpu, probe_set({{random_volume(dice, {cube(3), {7, 5, 6}}, packed, guarded)}}),
                    random_queries(dice, cube(3.5f)));
        }
    }
    compare(gpu, probe_set(turned_level(dice)), random_queries(dice, cube(3.5f)));
    std::mt19937 random(1);
    for (const bool packed : {true, false}) {
        for (const int top_level : {2, 5}) {
            INFO("bricks");
            CAPTURE(packed, top_level);
            const Volume grid = random_volume(random, {cube(2), {4, 3, 4}}, packed, true);
            compare(gpu, probe_set(level_of({with_random_bricks(random, grid, {top_level, top_level == 2 || packed})})),
                    random_queries(dice, cube(2.2f)));
        }
    }
    {
        INFO("several volumes with borders");
        BakedLevel level = crowded_level(dice);
        for (auto& volume : level.volumes) volume = std::make_shared<Volume>(with_random_border(random, *volume));
        compare(gpu, probe_set(level), random_queries(dice, cube(4.2f)));
    }
    {
        INFO("a single probe");
        compare(gpu, probe_set({{random_volume(dice, {}, true, false)}}), random_queries(dice, cube(1)));
    }
    {
        INFO("several volumes, and reflections");
        BakedLevel level = crowded_level(dice);
        compare(gpu, probe_set(level), random_queries(dice, cube(4.2f)));
        INFO("only those with a box");
        level.reflection_probes.resize(5);
        compare(gpu, probe_set(level), random_queries(dice, cube(4.2f)));
    }
    {
        INFO("a real bake, 5 km from the origin, of a room that a slanted wall divides");
        const Vec3 far{5000, 0, 0};
        bake::Scene scene;
        add_box(scene, cube(2), grey(0.6f), Facing::inward, {.translation = far});
        add_quads(scene, {{{{-0.7f, -2, -2}, {0.6f, -2, 1}, {0.6f, 2, 1}, {-0.7f, 2, -2}}}},
                  {.base_color{0.8f, 0.2f, 0.1f}}, {.translation = far});
        const Box room{far + cube(2).min, far + cube(2).max};
        const bake::Baked baked = bake::bake(scene, {.volumes{{.bounds = room, .spacing = 0.8f}},
                                                     .reflection_probes{{{far + Vec3{1, 0, -1}, 16, room}}},
                                                     .lights{{.position = far + Vec3{1, 1, -1}}},
                                                     .error = 0.5f,
                                                     .samples = 64});
        const auto probes = runtime::ProbeSet::load(baked.file);
        REQUIRE(probes);
        REQUIRE(probes->volume(0).guarded);
        compare(gpu, *probes, random_queries(dice, room));
    }
}

TEST_CASE("the shaders read a storage buffer, and a sampler declared elsewhere", "[shaders]") {
    Gpu gpu(storage_buffer_prelude);
    Dice dice(2);
    const runtime::ProbeSet probes = probe_set(crowded_level(dice));
    const std::vector<runtime::GpuRow> rows = runtime::gpu_buffer(probes);
    const gl::Object buffer = gl::make_buffer(GL_SHADER_STORAGE_BUFFER, std::as_bytes(std::span(rows)));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer.id());
    compare(gpu, probes, random_queries(dice, cube(4.2f)));
}

TEST_CASE("the shaders follow a stream through its mirror", "[shaders]") {
    Gpu gpu(storage_buffer_prelude);
    Dice dice(2);
    std::mt19937 random(1);
    const auto file = write_probe_file(level_of(
        {with_random_bricks(random, random_volume(random, {cube(3), {4, 3, 4}}, true, true), {.guarded = true})}));
    auto stream = runtime::ProbeStream::open(
        [&](std::uint64_t offset, std::span<std::byte> bytes) {
            std::ranges::copy(std::span(file).subspan(offset, bytes.size()), bytes.begin());
            return true;
        },
        file.size());
    runtime::GpuMirror mirror;
    for (const float x : {-3.0f, 3.0f, 0.0f}) {
        REQUIRE(stream->update({.position{x, 0, 0}, .radius = 2})->loaded > 0);
        mirror.update(stream->probes());
        const gl::Object buffer = gl::make_buffer(GL_SHADER_STORAGE_BUFFER, std::as_bytes(mirror.rows()));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer.id());
        compare(gpu, stream->probes(), random_queries(dice, cube(3)));
    }
}

TEST_CASE("a packed probe takes 4 bytes on the GPU too", "[shaders]") {
    Dice dice(3);
    const auto bytes = [&](std::uint32_t layers) {
        const auto volume = random_volume(dice, {cube(1), {4, 4, layers}}, true, false);
        return runtime::gpu_buffer(probe_set({{volume}})).size() * sizeof(runtime::GpuRow);
    };
    CHECK(bytes(3) - bytes(2) == 4 * 16);
}

TEST_CASE("snapshots that share their cubemaps share an atlas", "[shaders]") {
    Dice dice(4);
    BakedLevel level{{random_volume(dice, {}, false, false)}, {random_reflection(dice, {}, {}, 16)}};
    const runtime::ProbeSet first = probe_set(level);
    level.volumes[0] = random_volume(dice, {}, false, false);
    CHECK(runtime::same_atlas(first, probe_set(level)));
    level.reflection_probes[0] = random_reflection(dice, {}, {}, 16);
    CHECK_FALSE(runtime::same_atlas(first, probe_set(level)));
}
