#include <bit>
#include <fstream>
#include <random>

#include "core/file_format.hpp"
#include "core/random_bricks.hpp"
#include "core/reflection_probe.hpp"
#include "core/rgb9e5.hpp"
#include "core/volume.hpp"
#include "libprobe/probe.h"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "libprobe/runtime/sh_lighting.hpp"
#include "support/catch.hpp"

using namespace libprobe;

namespace {

/// Every probe and every texel differs from its neighbours, so that a mixed-up argument shows.
std::vector<std::byte> small_level() {
    auto volume = std::make_shared<Volume>(Volume{"hall", {{{{-1, 0, -2}, {3, 2, 2}}, {3, 2, 4}}}});
    for (std::size_t i = 0; i < volume->layout.grid.size(); ++i) {
        const auto f = static_cast<float>(i);
        volume->light.floats.push_back({{{{9 + f, 8, 7}, {1, 2, 3}, {-2, f / 8, 0}, {0.5f, -1, 2}}}});
    }
    auto cubemap = std::make_shared<ReflectionProbe>(ReflectionProbe{{1, 1, 1}, volume->layout.grid.bounds, 16, 2});
    cubemap->turned_box = {{1.5f, 1, 1}, {2, 2, 1}, {0, 0.28f, 0, 0.96f}};
    cubemap->inverse_depths.resize(ReflectionProbe::depth_values);
    for (std::size_t i = 0; i < cubemap->level_offset(cubemap->levels()); ++i) {
        cubemap->texels.push_back(encode_rgb9e5({static_cast<float>(i % 97), 1, 2}));
    }
    BakedLevel level;
    level.volumes.push_back(volume);
    level.reflection_probes.push_back(cubemap);
    return write_probe_file(level);
}

/// The same file, loaded through both interfaces.
struct BothApis {
    BothApis() { REQUIRE(libprobe_load_memory(file.data(), file.size(), 0, &set, nullptr, 0) == LIBPROBE_OK); }
    ~BothApis() { libprobe_free(set); }

    const std::vector<std::byte> file = small_level();
    const runtime::ProbeSet probes = *runtime::ProbeSet::load(file);
    const runtime::ReflectionSet reflections{probes};
    libprobe_set* set = nullptr;
};

template <class C, class Cpp>
bool same(const C& c, const Cpp& cpp) {
    return std::bit_cast<Cpp>(c) == cpp;
}

constexpr Vec3 place{0.3f, 0.4f, -1}, normal{0.6f, 0, -0.8f}, eye{0, 0.6f, -0.8f};
constexpr auto c_place = std::bit_cast<libprobe_vec3>(place), c_normal = std::bit_cast<libprobe_vec3>(normal),
               c_eye = std::bit_cast<libprobe_vec3>(eye);

}  // namespace

TEST_CASE_METHOD(BothApis, "C gets the diffuse light that C++ gets") {
    libprobe_sh light;
    libprobe_rgb color, ambient, faces[6];
    libprobe_vec3 direction;
    const RadianceSh expected = probes.sample(place);
    CHECK((libprobe_sample(set, &c_place, 1, &light) == LIBPROBE_OK && same(light, expected)));
    CHECK((libprobe_irradiance(&light, &c_normal, &color) == LIBPROBE_OK && same(color, irradiance(expected, normal))));
    CHECK((libprobe_irradiance_zh3(&light, &c_normal, &color) == LIBPROBE_OK &&
           same(color, irradiance(expected, normal))));
    CHECK((libprobe_linear_irradiance(&light, &c_normal, &color) == LIBPROBE_OK &&
           same(color, linear_irradiance(expected, normal))));
    CHECK((libprobe_ambient_cube(&light, faces) == LIBPROBE_OK && same(faces, runtime::ambient_cube(expected).faces)));

    const runtime::DominantLight dominant = runtime::dominant_light(expected);
    REQUIRE(libprobe_dominant_light(&light, &direction, &color, &ambient) == LIBPROBE_OK);
    CHECK((same(direction, dominant.direction) && same(color, dominant.color) && same(ambient, dominant.ambient)));
}

TEST_CASE_METHOD(BothApis, "a batch of any length is filled, and nothing past it") {
    const std::size_t count = GENERATE(0, 2, 64, 150);
    std::vector<libprobe_vec3> positions(count);
    for (std::size_t i = 0; i < count; ++i) positions[i] = {static_cast<float>(i) / 40 - 1, 1, 0};
    std::vector<libprobe_sh> light(count + 1);
    REQUIRE(libprobe_sample(set, positions.data(), count, light.data()) == LIBPROBE_OK);
    for (std::size_t i = 0; i < count; ++i) {
        REQUIRE(probe_error(std::bit_cast<RadianceSh>(light[i]), probes.sample(std::bit_cast<Vec3>(positions[i]))) <
                1e-5f);
    }
    CHECK(same(light.back(), RadianceSh{}));
}

TEST_CASE_METHOD(BothApis, "C gets the reflections that C++ gets") {
    libprobe_rgb color;
    REQUIRE(libprobe_reflection(set, &c_place, &c_normal, 0.25f, &color) == LIBPROBE_OK);
    CHECK(same(color, reflections.reflection(place, normal, 0.25f)));

    const libprobe_surface surface{c_place, c_normal, {0.9f, 0.5f, 0.1f}, 0.75f, 0.25f};
    for (const bool dim : {false, true}) {
        REQUIRE(libprobe_shade(set, &surface, &c_eye, dim ? LIBPROBE_SHADE_DIM_REFLECTIONS : 0, &color) == LIBPROBE_OK);
        CHECK(same(color, reflections.shade({place, normal, {0.9f, 0.5f, 0.1f}, 0.75f, 0.25f}, eye, {dim})));
    }
    REQUIRE(libprobe_shade(set, &surface, &c_eye, LIBPROBE_SHADE_DIM_REFLECTIONS | LIBPROBE_SHADE_ZH3, &color) ==
            LIBPROBE_OK);
    CHECK(same(color, reflections.shade({place, normal, {0.9f, 0.5f, 0.1f}, 0.75f, 0.25f}, eye, {true, true})));
    CHECK(color.r != reflections.shade({place, normal, {0.9f, 0.5f, 0.1f}, 0.75f, 0.25f}, eye, {true, false}).r);
    libprobe_blend blend;
    REQUIRE(libprobe_reflection_blend(set, &c_place, &blend) == LIBPROBE_OK);
    CHECK((blend.count == 1 && blend.probes[0] == 0 && blend.weights[0] == 1));
}

TEST_CASE_METHOD(BothApis, "C reads the stored data") {
    libprobe_volume_info volume;
    REQUIRE((libprobe_volume_count(set) == 1 && libprobe_volume(set, 0, &volume) == LIBPROBE_OK));
    CHECK(std::string(volume.name) == "hall");
    CHECK((same(volume.bounds, Box{{-1, 0, -2}, {3, 2, 2}}) && same(volume.counts, std::array{3u, 2u, 4u})));
    CHECK(volume.probe_count == 24);

    libprobe_probe_info probe;
    REQUIRE(libprobe_probe(set, 0, 23, &probe) == LIBPROBE_OK);
    CHECK((probe.light.c[0].r == 32 && same(probe.position, Vec3{3, 2, 2}) && probe.valid == 1 && probe.moved == 0));

    libprobe_cubemap_info cubemap;
    REQUIRE((libprobe_cubemap_count(set) == 1 && libprobe_cubemap(set, 0, &cubemap) == LIBPROBE_OK));
    CHECK((cubemap.has_box == 1 && cubemap.box.max.x == 3 && cubemap.resolution == 16 && cubemap.levels == 2 &&
           cubemap.scale == 2));
    libprobe_room_info room{sizeof room};
    REQUIRE(libprobe_cubemap_room(set, 0, &room) == LIBPROBE_OK);
    CHECK((same(room.center, Vec3{1.5f, 1, 1}) && same(room.sides, Vec3{2, 2, 1}) && room.rotation[1] == 0.28f &&
           room.rotation[3] == 0.96f));
    CHECK(libprobe_cubemap_room(set, 1, &room) == LIBPROBE_INVALID_ARGUMENT);
    const std::uint32_t* texels = nullptr;
    std::size_t count = 0;
    REQUIRE(libprobe_cubemap_texels(set, 0, 1, &texels, &count) == LIBPROBE_OK);
    CHECK(std::ranges::equal(std::span(texels, count), reflections.texels(0, 1)));
    CHECK(libprobe_cubemap_level(1, 6) == 5);

    const float* pairs = nullptr;
    std::uint32_t size = 0;
    REQUIRE(libprobe_brdf_table(&pairs, &size) == LIBPROBE_OK);
    CHECK(pairs[2 * size * size - 1] == runtime::brdf_table().texels.back()[1]);
}

TEST_CASE_METHOD(BothApis, "C asks for the size of the GPU data, and then for the data") {
    std::size_t count = 0;
    REQUIRE(libprobe_gpu_buffer(set, nullptr, 0, &count) == LIBPROBE_OK);
    std::vector<std::uint32_t> words(count);
    CHECK(libprobe_gpu_buffer(set, words.data(), count - 1, &count) == LIBPROBE_INVALID_ARGUMENT);
    REQUIRE(libprobe_gpu_buffer(set, words.data(), count, &count) == LIBPROBE_OK);
    const auto rows = runtime::gpu_buffer(probes);
    CHECK(std::ranges::equal(std::as_bytes(std::span(words)), std::as_bytes(std::span(rows))));

    std::uint32_t width = 0, height = 0;
    REQUIRE(libprobe_gpu_atlas(set, nullptr, 0, &width, &height) == LIBPROBE_OK);
    words.resize(6 * width * height);
    REQUIRE(libprobe_gpu_atlas(set, words.data(), words.size(), &width, &height) == LIBPROBE_OK);
    CHECK(words == runtime::gpu_atlas(probes).texels);
    CHECK(libprobe_glsl_light_probes() == runtime::glsl_light_probes());
    CHECK(libprobe_glsl_reflections() == runtime::glsl_reflections());
}

TEST_CASE_METHOD(BothApis, "null pointers, unknown flags and indices out of range are invalid arguments") {
    libprobe_sh light{};
    libprobe_rgb color;
    libprobe_volume_info volume;
    libprobe_probe_info probe;
    libprobe_cubemap_info cubemap;
    const libprobe_surface surface{};
    const std::uint32_t* texels = nullptr;
    std::size_t count = 0;
    for (const libprobe_status status : {
             libprobe_load_file(nullptr, 0, &set, nullptr, 0),
             libprobe_load_memory(nullptr, 8, 0, &set, nullptr, 0),
             libprobe_load_memory(file.data(), file.size(), 0, nullptr, nullptr, 0),
             libprobe_load_memory(file.data(), file.size(), 0x100, &set, nullptr, 0),
             libprobe_sample(nullptr, &c_place, 1, &light),
             libprobe_sample(set, nullptr, 1, &light),
             libprobe_irradiance(&light, nullptr, &color),
             libprobe_irradiance_zh3(nullptr, &c_normal, &color),
             libprobe_linear_irradiance(&light, &c_normal, nullptr),
             libprobe_ambient_cube(&light, nullptr),
             libprobe_dominant_light(&light, nullptr, &color, &color),
             libprobe_reflection(nullptr, &c_place, &c_normal, 0, &color),
             libprobe_shade(set, &surface, &c_eye, 4, &color),
             libprobe_reflection_blend(set, &c_place, nullptr),
             libprobe_volume(nullptr, 0, &volume),
             libprobe_volume(set, 1, &volume),
             libprobe_probe(set, 1, 0, &probe),
             libprobe_probe(set, 0, 24, &probe),
             libprobe_cubemap(set, 1, &cubemap),
             libprobe_cubemap_texels(set, 0, 2, &texels, &count),
             libprobe_brdf_table(nullptr, nullptr),
         }) {
        CHECK(status == LIBPROBE_INVALID_ARGUMENT);
    }
    CHECK(std::string(libprobe_status_text(-1)) == "unknown status");
    libprobe_free(nullptr);
}

TEST_CASE("each failure to load has its code, and a message") {
    const auto load = [](const std::vector<std::byte>& bytes) {
        libprobe_set* set = nullptr;
        char message[256] = "";
        const libprobe_status status =
            libprobe_load_memory(bytes.data(), bytes.size(), 0, &set, message, sizeof message);
        CHECK((set == nullptr && message[0] != '\0'));
        return status;
    };
    const std::vector<std::byte> good = small_level();
    const auto flipped = [&](std::size_t at) {
        std::vector<std::byte> bytes = good;
        bytes[at] ^= std::byte{0x40};
        return bytes;
    };
    CHECK(load(flipped(0)) == LIBPROBE_NOT_A_PROBE_FILE);
    CHECK(load(flipped(8)) == LIBPROBE_NEWER_VERSION);
    CHECK(load(flipped(200)) == LIBPROBE_CORRUPT);
    CHECK(load({good.begin(), good.end() - 1}) == LIBPROBE_TRUNCATED);
    CHECK(std::string(libprobe_status_text(LIBPROBE_TRUNCATED)) == "the file is truncated");
}

TEST_CASE("a path is UTF-8, and a message is cut between characters") {
    const auto path = (std::filesystem::temp_directory_path() / u8"libprobe-зал-") +=
        std::to_string(std::random_device()());
    const std::u8string utf8 = path.u8string();
    const std::vector<std::byte> file = small_level();
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(file.data()), std::ssize(file));
    libprobe_set* set = nullptr;
    char message[6] = "stale";
    CHECK(libprobe_load_file(reinterpret_cast<const char*>(utf8.c_str()), LIBPROBE_LOAD_NO_REFLECTIONS, &set, message,
                             sizeof message) == LIBPROBE_OK);
    std::filesystem::remove(path);
    CHECK((libprobe_volume_count(set) == 1 && libprobe_cubemap_count(set) == 0 && message[0] == '\0'));
    libprobe_free(set);

    CHECK(libprobe_load_file("зал.probes", 0, &set, message, sizeof message) == LIBPROBE_IO_ERROR);
    CHECK(std::string(message) == "за");
}

TEST_CASE("C streams bricks through its own reader, and mirrors them for the GPU") {
    std::mt19937 random(1);
    const Volume volume = test::with_random_bricks(
        random, test::random_volume(random, {{{-3, 0, -2}, {3, 2, 2}}, {3, 2, 2}}, true, false));
    std::vector<std::byte> file = write_probe_file(test::level_of({volume}));
    const runtime::ProbeSet whole = *runtime::ProbeSet::load(file);
    const libprobe_read read = [](void* user, std::uint64_t offset, void* bytes, std::size_t size) {
        std::memcpy(bytes, static_cast<const std::byte*>(user) + offset, size);
        return std::int32_t{1};
    };
    libprobe_stream* stream = nullptr;
    std::array<char, 200> message{};
    CHECK(libprobe_stream_open_file("no-such.probes", 0, &stream, message.data(), message.size()) == LIBPROBE_IO_ERROR);
    CHECK_THAT(message.data(), ContainsSubstring("no-such.probes"));
    REQUIRE(libprobe_stream_open(read, file.data(), file.size(), 0, &stream, nullptr, 0) == LIBPROBE_OK);

    libprobe_stream_request request{.radius = 100, .max_loads = 1};
    libprobe_stream_status status{sizeof status};
    CHECK(libprobe_stream_update(stream, &request, &status, nullptr, 0) == LIBPROBE_INVALID_ARGUMENT);
    request.size = sizeof request;
    REQUIRE(libprobe_stream_update(stream, &request, &status, nullptr, 0) == LIBPROBE_OK);
    CHECK(status.loaded == 1);
    CHECK(status.pending == volume.bricks->regions.size() - 1);
    request.max_loads = 0;
    REQUIRE(libprobe_stream_update(stream, &request, nullptr, nullptr, 0) == LIBPROBE_OK);
    libprobe_set* set = nullptr;
    REQUIRE(libprobe_stream_set(stream, &set) == LIBPROBE_OK);
    libprobe_stream_free(stream);

    libprobe_sh light;
    CHECK(libprobe_sample(set, &c_place, 1, &light) == LIBPROBE_OK);
    CHECK(same(light, whole.sample(place)));
    REQUIRE(libprobe_brick_count(set, 0) == whole.volume(0).brick_count);
    libprobe_brick_info brick{sizeof brick};
    CHECK(libprobe_brick(set, 0, 3, &brick) == LIBPROBE_OK);
    CHECK(same(brick.bounds, whole.brick(0, 3).grid.bounds));
    CHECK(brick.first_probe == whole.brick(0, 3).first_probe);
    CHECK(libprobe_brick(set, 1, 0, &brick) == LIBPROBE_INVALID_ARGUMENT);

    libprobe_gpu_mirror* mirror = nullptr;
    REQUIRE(libprobe_gpu_mirror_create(&mirror) == LIBPROBE_OK);
    libprobe_gpu_update update{sizeof update};
    REQUIRE(libprobe_gpu_mirror_update(mirror, set, &update) == LIBPROBE_OK);
    CHECK(update.word_count == 4 * runtime::gpu_buffer(whole).size());
    REQUIRE(update.range_count == 1);
    CHECK(update.ranges[1] == update.word_count);
    REQUIRE(libprobe_gpu_mirror_update(mirror, set, &update) == LIBPROBE_OK);
    CHECK(update.range_count == 0);
    libprobe_gpu_mirror_free(mirror);
    libprobe_free(set);
}

TEST_CASE("lightmaps load by themselves, and give their pages, meshes and instances") {
    const auto given = std::make_shared<BakedLightmaps>();
    given->pages = {{8, 4, LightmapFormat::bc6h, 2, {{1, 2, 3, 4, 5, 6, 7, 8}, {9, 10, 11, 12}}}};
    given->meshes = {{{{{1, 1, 1}}, {{2, 2, 2}}, {{3, 4, 5}, {0.5f, 0.3f, 0.2f}, {0.1f, 0.9f}}}, {{2, 0, 1}}, 1, 3}};
    given->instances = {{"wall", 4, 5, 6, 7, 0, 0, {0.5f, 0.25f}, {0.125f, 0.75f}}};
    const std::vector<std::byte> file = write_probe_file({.lightmaps = given});
    libprobe_lightmaps* lightmaps = nullptr;
    CHECK(libprobe_lightmaps_load_memory(file.data(), file.size() - 1, &lightmaps, nullptr, 0) == LIBPROBE_TRUNCATED);
    CHECK(libprobe_lightmaps_load_file("no such file", &lightmaps, nullptr, 0) == LIBPROBE_IO_ERROR);
    REQUIRE(libprobe_lightmaps_load_memory(file.data(), file.size(), &lightmaps, nullptr, 0) == LIBPROBE_OK);

    libprobe_lightmap_page_info page{sizeof page};
    REQUIRE(libprobe_lightmap_page(lightmaps, 0, 1, &page) == LIBPROBE_OK);
    CHECK((page.width == 4 && page.height == 2 && page.levels == 2 && page.format == LIBPROBE_LIGHTMAP_BC6H));
    CHECK((page.scale == 2 && page.word_count == 4 && page.words[3] == 12 && page.slopes == nullptr));
    CHECK(libprobe_lightmap_page(lightmaps, 0, 2, &page) == LIBPROBE_INVALID_ARGUMENT);
    libprobe_lightmap_mesh_info mesh{sizeof mesh};
    REQUIRE(libprobe_lightmap_mesh(lightmaps, 0, &mesh) == LIBPROBE_OK);
    CHECK(
        (mesh.vertex_count == 3 && mesh.triangle_count == 1 && mesh.first_sheet_triangle == 1 && mesh.indices[0] == 2));
    CHECK((mesh.vertices[2].sources[1] == 4 && mesh.vertices[2].weights[2] == 0.2f && mesh.vertices[2].uv[1] == 0.9f));
    libprobe_lightmap_instance_info draw{sizeof draw};
    REQUIRE(libprobe_lightmap_instance(lightmaps, 0, &draw) == LIBPROBE_OK);
    CHECK((std::string(draw.name) == "wall" && draw.instance == 4 && draw.node == 5 && draw.primitive == 6 &&
           draw.copy == 7));
    CHECK((draw.scale[1] == 0.25f && draw.offset[0] == 0.125f));
    CHECK(libprobe_lightmap_instance(lightmaps, 1, &draw) == LIBPROBE_INVALID_ARGUMENT);
    CHECK_THAT(libprobe_glsl_lightmaps(), ContainsSubstring("libprobe_lightmap_bicubic"));
    libprobe_lightmaps_free(lightmaps);
}
