#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include "bake/gltf/gltf_builder.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

const std::vector<Vec3> compressed_corners{{0, 0, 1}, {2, 0, 1}, {0, 3, 1}};

/// Moves view `view` into a fallback buffer without content, as gltfpack does.
void compress_view(GltfBuilder& gltf, int view, const std::vector<unsigned char>& encoded, int stride,
                   const std::string& mode, const std::string& filter) {
    const std::size_t offset = gltf.buffer().size();
    gltf.add_view(bytes_of(encoded));
    gltf.set("/buffers/1", R"({"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})")
        .set("/extensionsRequired", R"(["EXT_meshopt_compression"])")
        .set(fmt::format("/bufferViews/{}", view),
             fmt::format(R"({{"buffer": 1, "byteLength": {}, "extensions": {{"EXT_meshopt_compression": {{"buffer": 0,
                 "byteOffset": {}, "byteLength": {}, "byteStride": {}, "count": 3, "mode": "{}", "filter": "{}"}}}}}})",
                         3 * stride, offset, encoded.size(), stride, mode, filter));
}

std::string draco_triangle() {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const Vec3 colors[]{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    for (const auto& [type, values] : {std::pair{draco::GeometryAttribute::COLOR, &colors[0]},
                                       std::pair{draco::GeometryAttribute::POSITION, compressed_corners.data()}}) {
        builder.SetAttributeValuesForFace(builder.AddAttribute(type, 3, draco::DT_FLOAT32), draco::FaceIndex(0),
                                          &values[0], &values[1], &values[2]);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer encoded;
    REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
    return {encoded.data(), encoded.size()};
}

}  // namespace

TEST_CASE("meshopt views are decoded, from a .glb too") {
    GltfBuilder gltf;
    const std::vector<unsigned> indices{0, 1, 2};
    gltf.set("~/indices", gltf.add_accessor(indices, 1));

    std::vector<unsigned char> filtered(36), vertices(meshopt_encodeVertexBufferBound(3, 12)), triangles(256);
    const std::vector<float> positions{0, 0, 1, 2, 0, 1, 0, 3, 1};
    for (std::size_t i = 0; i < positions.size(); ++i)
        filtered[4 * i] = static_cast<unsigned char>(positions[i]);  // m 2^0
    vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), filtered.data(), 3, 12));
    compress_view(gltf, 0, vertices, 12, "ATTRIBUTES", "EXPONENTIAL");
    const bool as_sequence = GENERATE(false, true);
    triangles.resize(as_sequence ? meshopt_encodeIndexSequence(triangles.data(), triangles.size(), indices.data(), 3)
                                 : meshopt_encodeIndexBuffer(triangles.data(), triangles.size(), indices.data(), 3));
    compress_view(gltf, 1, triangles, 4, as_sequence ? "INDICES" : "TRIANGLES", "NONE");

    CHECK(world_corners(gltf.load().scene) == compressed_corners);
    CHECK(world_corners(bake::load_gltf(gltf.folder().write("level.glb", gltf.glb())).scene) == compressed_corners);

    const std::string extension = "/bufferViews/0/extensions/EXT_meshopt_compression";
    CHECK_THAT(gltf.set(extension + "/count", 300'000'000).refusal(), ContainsSubstring("cannot hold a count"));
    CHECK_THAT(gltf.set(extension + "/count", 3).set(extension + "/byteStride", 13).refusal(),
               ContainsSubstring("byteStride of 13"));
    vertices[0] = 0xAF;  // Codec 15.
    compress_view(gltf, 0, vertices, 12, "ATTRIBUTES", "NONE");
    CHECK_THAT(gltf.refusal(), ContainsSubstring("newer meshopt codec"));
    gltf.folder().write("fallback.bin", bytes_of(positions));
    CHECK(world_corners(gltf.set("/buffers/1/uri", R"("fallback.bin")").load().scene) == compressed_corners);
}

TEST_CASE("Draco attributes are found by their ids") {
    GltfBuilder gltf;
    const std::string extension = "~/extensions/KHR_draco_mesh_compression";
    gltf.set("/accessors/0/bufferView", "null")
        .set("~/attributes/COLOR_0", "0")
        .set("~/indices", gltf.add_accessor(R"({"componentType": 5121, "type": "SCALAR", "count": 3})"))
        .set(extension + "/bufferView", gltf.add_view(draco_triangle()))
        .set(extension + "/attributes", R"({"COLOR_0": 0, "POSITION": 1})");
    const bake::Scene scene = gltf.load().scene;
    CHECK(world_corners(scene) == compressed_corners);
    CHECK(scene.meshes.at(0).colors.at(2) == std::array{1.0f, 0.0f, 0.0f, 1.0f});

    CHECK_THAT(gltf.set(extension + "/attributes/POSITION", 5).refusal(), ContainsSubstring("POSITION = 5"));
    CHECK_THAT(gltf.set("/bufferViews/1/byteLength", 20).refusal(), ContainsSubstring("cannot be decoded"));
}
