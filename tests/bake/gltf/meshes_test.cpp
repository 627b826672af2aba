#include <cmath>

#include "bake/gltf/gltf_builder.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

const std::vector<Vec3> unit_triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
const std::vector<float> square_positions{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};

}  // namespace

TEST_CASE("a .gltf, a .glb and a data URI give the same triangle") {
    GltfBuilder gltf;
    CHECK(world_corners(gltf.load().scene) == unit_triangle);
    CHECK(world_corners(bake::load_gltf(gltf.folder().write("named wrongly.gltf", gltf.glb())).scene) == unit_triangle);
    gltf.set("/buffers/0/uri", R"("data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")");
    CHECK(world_corners(gltf.load().scene) == unit_triangle);
}

TEST_CASE("a buffer is found however its exporter spelled the name") {
    const auto [name, uri] = GENERATE(table<std::string, std::string>({{"a+b.bin", "a+b.bin"},
                                                                       {"50% grey.bin", "50% grey.bin"},
                                                                       {"100%25.bin", "100%25.bin"},
                                                                       {"é 1.bin", "%C3%A9%201.bin"},
                                                                       {"data.bin", R"(.\\data.bin)"}}));
    GltfBuilder gltf;
    gltf.folder().write(name, gltf.buffer() + "longer than byteLength");
    CHECK(world_corners(gltf.set("/buffers/0/uri", '"' + uri + '"').load().scene) == unit_triangle);
}

TEST_CASE("null, -1 and 0.0 are read as their exporters mean them") {
    GltfBuilder gltf;
    gltf.set("/nodes/0", R"({"mesh": 0.0, "name": null, "skin": -1, "matrix": null})").set("~/indices", "-1");
    CHECK(world_corners(gltf.load().scene) == unit_triangle);
}

TEST_CASE("indices of every width are read, and unused vertices are left behind") {
    GltfBuilder gltf;
    gltf.set("~/attributes/POSITION", gltf.add_accessor(square_positions, 3));
    for (const std::size_t indices :
         {gltf.add_accessor<std::uint8_t>({1, 3, 2}, 1), gltf.add_accessor<std::uint16_t>({1, 3, 2}, 1),
          gltf.add_accessor<std::uint32_t>({1, 3, 2}, 1)}) {
        const bake::Scene scene = gltf.set("~/indices", indices).load().scene;
        CHECK(all_near(world_corners(scene), {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
        CHECK(scene.meshes.at(0).positions.size() == 3);
    }
}

TEST_CASE("strips and fans keep their winding, and lines make no triangles") {
    GltfBuilder gltf;
    gltf.set("~/attributes/POSITION", gltf.add_accessor(square_positions, 3));
    CHECK(all_near(world_corners(gltf.set("~/mode", 5).load().scene),
                   {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
    gltf.set("~/indices", gltf.add_accessor<std::uint8_t>({0, 1, 3, 2}, 1));
    CHECK(all_near(world_corners(gltf.set("~/mode", 6).load().scene),
                   {{1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}}));
    CHECK(gltf.set("~/mode", 1).load().scene.instances.empty());
}

TEST_CASE("interleaved and quantized attributes are decoded") {
    GltfBuilder gltf;
    gltf.add_view(bytes_of<std::int16_t>({9, 0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0}));
    gltf.set("/bufferViews/1/byteStride", 8)
        .set("/accessors/0",
             R"({"bufferView": 1, "byteOffset": 2, "componentType": 5122, "type": "VEC3", "count": 3})");
    CHECK(all_near(world_corners(gltf.load().scene), {{0, 0, 0}, {32767, 0, 0}, {0, -32768, 0}}));

    gltf.set("/accessors/0/normalized", "true");
    gltf.set("~/attributes/COLOR_0", gltf.add_accessor<std::uint8_t>({255, 51, 0, 0, 0, 0, 0, 0, 0}, 3, true));
    const bake::Scene scene = gltf.load().scene;
    CHECK(all_near(world_corners(scene), {{0, 0, 0}, {1, 0, 0}, {0, -1, 0}}, 0));
    CHECK(scene.meshes.at(0).colors.at(0) == std::array{1.0f, 0.2f, 0.0f, 1.0f});
}

TEST_CASE("a sparse accessor replaces stored elements, or zeros") {
    GltfBuilder gltf;
    gltf.add_view(bytes_of<std::uint16_t>({2, 0}));
    gltf.add_view(bytes_of<float>({0, 5, 0, 0, 0, 7}));
    gltf.set("/accessors/0/sparse",
             R"({"count": 2, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 2}})");
    CHECK(all_near(world_corners(gltf.load().scene), {{0, 0, 7}, {1, 0, 0}, {0, 5, 0}}));
    gltf.set("/accessors/0/bufferView", "null");
    CHECK(all_near(world_corners(gltf.load().scene), {{0, 0, 7}, {0, 0, 0}, {0, 5, 0}}));
}

TEST_CASE("degenerate and non-finite triangles are dropped, and counted for each instance") {
    GltfBuilder gltf;
    gltf.set("~/attributes/POSITION",
             gltf.add_accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 0, 0, NAN, 0, 0, 0, INFINITY, 0}, 3))
        .set("~/indices", gltf.add_accessor<std::uint8_t>({0, 1, 2, 0, 1, 1, 0, 1, 3, 0, 2, 4, 0, 1, 5}, 1))
        .set("/nodes/1/mesh", "0")
        .set("/scenes/0/nodes", "[0, 1]");
    const bake::LoadedScene loaded = gltf.load();
    CHECK(loaded.dropped_triangles == 8);
    CHECK(world_corners(loaded.scene).size() == 6);
    for (const Vec3& position : loaded.scene.meshes.at(0).positions) CHECK(position.x + position.y <= 1);
}

TEST_CASE("a tiny triangle is not degenerate") {
    GltfBuilder gltf;
    gltf.set("~/attributes/POSITION", gltf.add_accessor<float>({0, 0, 0, 1e-30f, 0, 0, 0, 1e-30f, 0}, 3));
    CHECK(gltf.load().dropped_triangles == 0);
}

TEST_CASE("normals are made unit, and one without a direction takes its triangle's") {
    GltfBuilder gltf;
    gltf.set("~/attributes/NORMAL", gltf.add_accessor<float>({0, 3, 4, 0, 0, 0, NAN, 0, 0}, 3));
    CHECK(all_near(gltf.load().scene.meshes.at(0).normals, {{0, 0.6f, 0.8f}, {0, 0, 1}, {0, 0, 1}}));
}

TEST_CASE("a scale of 0 flattens a mesh, and drops only the triangles that vanish") {
    GltfBuilder gltf;
    const bake::Scene flat = gltf.set("/nodes/0/scale", "[2, 2, 0]").load().scene;
    CHECK(all_near(world_corners(flat), {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}));
    CHECK(flat.instances.at(0).transform == bake::Transform{});

    const bake::LoadedScene hidden = gltf.set("/nodes/0/scale", "[0, 0, 0]").load();
    CHECK(hidden.scene.instances.empty());
    CHECK(hidden.dropped_triangles == 1);
}

TEST_CASE("morph targets take the mesh's weights, or the node's") {
    GltfBuilder gltf;
    gltf.set("~/targets/0/POSITION", gltf.add_accessor<float>({0, 0, 2, 0, 0, 0, 0, 0, 0}, 3))
        .set("/meshes/0/weights", "[0.5]")
        .set("/nodes/1", R"({"mesh": 0, "weights": [-1]})")
        .set("/scenes/0/nodes", "[0, 1]");
    CHECK(all_near(world_corners(gltf.load().scene),
                   {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, -2}, {1, 0, 0}, {0, 1, 0}}));
}

TEST_CASE("a skin follows its joints, and ignores the transform of its own node") {
    GltfBuilder gltf;
    const std::vector<float> inverse_binds{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,
                                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1};
    gltf.set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {}, {"translation": [0, 0, 5]}])")
        .set("/skins/0/joints", "[1, 2]")
        .set("/skins/0/inverseBindMatrices", gltf.add_accessor(inverse_binds, 16))
        .set("~/attributes/JOINTS_0", gltf.add_accessor<std::uint8_t>({0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0}, 4))
        .set("~/attributes/WEIGHTS_0",
             gltf.add_accessor<std::uint8_t>({255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0}, 4, true));
    CHECK(all_near(world_corners(gltf.load().scene), {{0, 0, 0}, {1, 0, 4}, {0, 1, 2}}));
    CHECK_THAT(gltf.set("/skins/0/joints", "[1]").refusal(), ContainsSubstring("has the joint 1"));
}
