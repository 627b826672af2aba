#include <fmt/core.h>

#include "bake/gltf/gltf_builder.hpp"
#include "io/limits.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("a broken glTF field is refused by name") {
    const struct {
        const char *pointer, *value, *message;
    } cases[]{
        {"", "[]", "not a glTF scene"},
        {"/asset/version", R"("1.0")", "glTF 2.0"},
        {"/extensionsRequired", R"(["KHR_texture_basisu", "ACME_geometry"])", "extension ACME_geometry is required"},
        {"/scene", "1", "scene = 1"},
        {"/scenes/0/nodes", "[3]", "scenes[0].nodes[0] = 3"},
        {"/nodes/0/mesh", "4294967296", "nodes[0].mesh = 4294967296"},
        {"/nodes/0/mesh", R"("0")", "nodes[0].mesh"},
        {"/nodes/0/matrix", "[1, 0, 0]", "nodes[0].matrix = [1,0,0], but it must be a list of 16"},
        {"/nodes/0/translation", "[null, 0, 0]", "nodes[0].translation[0] = null"},
        {"/nodes/0/children", "[0]", "cycle"},
        {"/nodes", R"([{"children": [1, 1]}, {}])", "nodes[1] is a child of both"},
        {"/nodes/0/extensions/KHR_lights_punctual/light", "0", "extensions is missing"},
        {"~/material", "7", "material = 7, but it must be the index of one of the 1 materials"},
        {"~/mode", "7", "mode = 7"},
        {"~/indices", "0", "accessors[0] has 3 components, but indices needs 1"},
        {"~/attributes/NORMAL", "9", "attributes.NORMAL = 9"},
        {"/accessors/0/type", R"("VEC2")", "POSITION needs 3"},
        {"/accessors/0/componentType", "5124", "componentType 5124"},
        {"/accessors/0/count", "300000000", "accessors[0] needs 3600000000 bytes"},
        {"/accessors/0/byteOffset", "4", "accessors[0] needs 36 bytes from offset 4"},
        {"/accessors/0/byteOffset", "-4", "accessors[0].byteOffset = -4"},
        {"/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 6000000})",
         "no bufferView, over the limit"},
        {"/bufferViews/0/byteLength", "40", "bufferViews[0] needs 40 bytes"},
        {"/bufferViews/0/byteStride", "8", "byteStride of 8"},
        {"/buffers/0/byteLength", "4000000000", "buffers[0] is truncated"},
        {"/buffers/0/uri", R"("gone.bin")", "gone.bin"},
        {"/buffers/0/uri", R"(".")", "there is no file"},
        {"/buffers/0/uri", R"("scheme://level.bin")", "not a local file"},
        {"/buffers/0/uri", R"("data:,text")", "base64"},
        {"/buffers/0/uri", "null", "has no uri"},
        {"/materials/0/alphaMode", R"("blend")", "Did you mean \"BLEND\""},
        {"/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0", "one of the 0 textures"},
    };
    for (const auto& [pointer, value, message] : cases) {
        CHECK_THAT(GltfBuilder().set(pointer, value).refusal(),
                   ContainsSubstring("level.gltf: ") && ContainsSubstring(message));
    }
}

TEST_CASE("data that points past its vertices is refused") {
    GltfBuilder gltf;
    SECTION("an index") {
        gltf.set("~/indices", gltf.add_accessor<std::uint16_t>({0, 1, 3}, 1));
        CHECK_THAT(gltf.refusal(), ContainsSubstring("has the index 3, but there are only 3 vertices"));
    }
    SECTION("a short attribute") {
        gltf.set("~/attributes/NORMAL", gltf.add_accessor<float>({0, 0, 1}, 3));
        CHECK_THAT(gltf.refusal(), ContainsSubstring("has 1 elements, but NORMAL needs 3"));
    }
    SECTION("a sparse element") {
        gltf.add_view("\x03");
        gltf.set("/accessors/0/sparse",
                 R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}})");
        CHECK_THAT(gltf.refusal(), ContainsSubstring("replaces element 3"));
    }
}

TEST_CASE("a file that is no whole scene is refused with the cause") {
    const GltfBuilder gltf;
    const auto refusal = [&](const std::string& content) {
        return refusal_of([&] { return bake::load_gltf(gltf.folder().write("level.glb", content)); });
    };
    const std::string whole = gltf.glb();
    for (std::size_t length = 4; length < whole.size(); ++length) {
        REQUIRE_THAT(refusal(whole.substr(0, length)), ContainsSubstring("truncated"));
    }
    CHECK_THAT(refusal(""), ContainsSubstring("empty"));
    CHECK_THAT(refusal("BLENDER-v304"), ContainsSubstring("Export the level as glTF"));
    CHECK_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), ContainsSubstring("git lfs pull"));
    CHECK_THAT(refusal(std::string(100000, '[') + std::string(100000, ']')), ContainsSubstring("nested deeper"));
    CHECK_THAT(refusal_of([&] { return bake::load_gltf(gltf.folder().path()); }), ContainsSubstring("directory"));
}

TEST_CASE("nodes may be nested as deep as the limit, and no deeper", "[limits]") {
    GltfBuilder gltf;
    for (int node = 1; node < bake::limits::node_depth; ++node)
        gltf.set(fmt::format("/nodes/{}/children/0", node - 1), node);
    gltf.set("/nodes/-", "{}");
    CHECK(gltf.refusal() == "accepted");
    gltf.set(fmt::format("/nodes/{}/children/0", bake::limits::node_depth - 1), bake::limits::node_depth)
        .set("/nodes/-", "{}");
    CHECK_THAT(gltf.refusal(), ContainsSubstring("nested deeper than the limit"));
}

TEST_CASE("a small file that asks for too much is refused", "[limits]") {
    GltfBuilder gltf;
    const auto zeros = [&](std::size_t count) {
        return gltf.add_accessor(fmt::format(R"({{"componentType": 5126, "type": "VEC3", "count": {}}})", count));
    };
    const std::string translations = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION";
    SECTION("instances") {
        gltf.set(translations, zeros(bake::limits::instances)).set("/meshes/0/primitives/1/attributes/POSITION", "0");
        CHECK_THAT(gltf.refusal(), ContainsSubstring("8388608 instances, over the limit"));
    }
    SECTION("triangles, with instances counted") {
        gltf.set(translations, zeros(1'000'000)).set("~/attributes/POSITION", zeros(3'000'000));
        CHECK_THAT(gltf.refusal(), ContainsSubstring("with instances counted, over the limit"));
    }
    SECTION("triangles") {
        gltf.set("~/attributes/POSITION", zeros(3'000'000));
        for (int copy = 0; copy < 100; ++copy) gltf.set("/meshes/0/primitives/-", R"({"attributes": {"POSITION": 1}})");
        CHECK_THAT(gltf.refusal(), ContainsSubstring("101000000 triangles with each mesh counted once"));
    }
}

TEST_CASE("coordinates and the nesting of JSON may reach their limits, and no further", "[limits]") {
    GltfBuilder gltf;
    CHECK(gltf.set("/nodes/0/scale", "[9e11, 9e11, 9e11]").load().scene.instances.size() == 1);
    CHECK_THAT(gltf.set("/nodes/0/scale", "[2e12, 1, 1]").refusal(), ContainsSubstring("farther than the limit"));
    gltf.set("/nodes/0/scale", "[1, 1, 1]");

    const auto lists = [](std::size_t depth) { return std::string(depth, '[') + '1' + std::string(depth, ']'); };
    CHECK(gltf.set("/extras", lists(bake::limits::json_depth - 1)).refusal() == "accepted");
    CHECK_THAT(gltf.set("/extras", lists(bake::limits::json_depth)).refusal(), ContainsSubstring("nested deeper"));
}
