#include <webp/encode.h>

#include "bake/gltf/gltf_builder.hpp"
#include "gltf/specular_glossiness.hpp"
#include "io/images.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

const bake::Image two_texels{2, 1, {{255, 128, 0, 255}, {10, 20, 30, 40}}};
const std::string base_texture = "/materials/0/pbrMetallicRoughness/baseColorTexture";

std::string png_of(const bake::Image& image) {
    return bytes_of(bake::encode_png(image));
}

std::string webp_of(const bake::Image& image) {
    std::uint8_t* data = nullptr;
    const int width = static_cast<int>(image.width), height = static_cast<int>(image.height);
    const std::size_t size = WebPEncodeLosslessRGBA(image.texels[0].data(), width, height, 4 * width, &data);
    std::string file(data, data + size);
    WebPFree(data);
    return file;
}

bake::Texture required(const std::optional<bake::Texture>& texture) {
    REQUIRE(texture.has_value());
    return texture.value_or(bake::Texture{});
}

}  // namespace

TEST_CASE("a material's factors are read") {
    GltfBuilder gltf;
    gltf.set("/materials/0", R"({"name": "pane", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.8125,
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1.5, -1, 0.75], "metallicFactor": 0.125, "roughnessFactor": 0.375},
        "emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3000000000},
        "KHR_materials_transmission": {"transmissionFactor": 0.875}}})");
    const bake::Material material = gltf.load().scene.materials.at(0);
    CHECK(material.name == "pane");
    CHECK(material.double_sided);
    CHECK(material.alpha_mode == bake::AlphaMode::mask);
    CHECK(material.base_color == Rgb{0.5f, 1, 0});
    CHECK(material.emission == Rgb{3e9f, 1.5e9f, 0});
    CHECK(std::array{material.alpha, material.alpha_cutoff, material.metallic, material.roughness,
                     material.transmission} == std::array{0.75f, 0.8125f, 0.125f, 0.375f, 0.875f});

    const bake::Material by_default = gltf.set("~/material", "null").load().scene.materials.at(0);
    CHECK(by_default.base_color == Rgb{0.8f, 0.8f, 0.8f});
    CHECK(by_default.metallic == 0);
}

TEST_CASE("a masked or blended surface that lets no light through is opaque") {
    using bake::AlphaMode;
    GltfBuilder gltf;
    const auto mode = [&] {
        const bake::Scene scene = gltf.load().scene;
        return scene.materials.at(scene.meshes.at(0).material).alpha_mode;
    };
    gltf.set("/materials/0/alphaMode", R"("BLEND")");
    CHECK(mode() == AlphaMode::opaque);
    gltf.set(base_texture + "/index", gltf.add_texture(png_of(two_texels)));  // Its lowest alpha is 0.157.
    CHECK(mode() == AlphaMode::blend);
    gltf.set("/materials/0/alphaMode", R"("MASK")").set("/materials/0/alphaCutoff", "0.16");
    CHECK(mode() == AlphaMode::mask);
    gltf.set("/materials/0/alphaCutoff", "0.15");
    CHECK(mode() == AlphaMode::opaque);
    gltf.set("~/attributes/COLOR_0", gltf.add_accessor<float>({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.5f}, 4));
    CHECK(mode() == AlphaMode::mask);
}

TEST_CASE("glass keeps its texture of metalness under the diffuse model") {
    GltfBuilder gltf;
    gltf.set("/materials/0/pbrMetallicRoughness/metallicRoughnessTexture/index", gltf.add_texture(png_of(two_texels)));
    CHECK_FALSE(gltf.load().scene.materials.at(0).metallic_roughness_texture);
    gltf.set("/materials/0/extensions/KHR_materials_transmission/transmissionFactor", "1");
    CHECK(gltf.load().scene.materials.at(0).metallic_roughness_texture);
}

TEST_CASE("a texture has its sampler, its transform and its UV set") {
    GltfBuilder gltf;
    gltf.add_texture(png_of(two_texels));
    gltf.set("/samplers/0", R"({"magFilter": 9728, "wrapS": 33071, "wrapT": 33648})")
        .set("/textures/0/sampler", "0")
        .set("~/attributes/TEXCOORD_3", gltf.add_accessor<float>({7, 8, 0, 0, 0, 0}, 2))
        .set(base_texture, R"({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
            {"texCoord": 3, "offset": [10, 20], "rotation": 1.5707963267948966, "scale": [2, 3]}}})");
    const bake::Scene scene = gltf.load().scene;
    const bake::Texture texture = required(scene.materials.at(0).base_color_texture);
    CHECK(scene.images.at(texture.image).texels == two_texels.texels);
    CHECK((texture.nearest && texture.wrap_u == bake::Wrap::clamp && texture.wrap_v == bake::Wrap::mirror));
    CHECK(scene.meshes.at(0).uvs.at(texture.uv_set).at(0) == std::array{7.0f, 8.0f});
    // A quarter turn counter-clockwise, on an image whose v points down, takes +u to -v.
    const std::array expected{0.0f, 3.0f, 10.0f, -2.0f, 0.0f, 20.0f};
    for (int i = 0; i < 6; ++i) CHECK_THAT(texture.transform[i], WithinAbs(expected[i], 1e-6));
}

TEST_CASE("WebP and 16-bit PNG are decoded") {
    GltfBuilder gltf;
    gltf.set(base_texture + "/index", gltf.add_texture(webp_of(two_texels)))
        .set("/textures/0", R"({"extensions": {"EXT_texture_webp": {"source": 0}}})");
    CHECK(gltf.load().scene.images.at(0).texels == two_texels.texels);

    // One RGB texel: 0xFFFF, 0x8080, 0x1010.
    gltf.set("/images/0", R"({"uri": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABEAIAAADA)"
                          R"(54+dAAAAD0lEQVR4nGP4/7+hQUAAAA6sAx9oCqDgAAAAAElFTkSuQmCC"})");
    CHECK(gltf.load().scene.images.at(0).texels.at(0) == std::array<std::uint8_t, 4>{255, 128, 16, 255});
}

TEST_CASE("an unreadable texture gives one warning that names it, and counts as mid grey") {
    const auto [content, reason] =
        GENERATE(table<std::string, std::string>({{"", "there is no file"},
                                                  {"\xABKTX 20\xBB\r\n\x1A\n", "KTX2"},
                                                  {"plain text, of some length", "not a readable"},
                                                  {png_of(two_texels).substr(0, 45), "damaged"}}));
    GltfBuilder gltf;
    if (!content.empty()) gltf.folder().write("wall.png", content);
    gltf.set("/images/0/uri", R"("wall.png")")
        .set("/textures", R"([{"source": 0}, {"source": 0}])")
        .set("/materials/0", R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1},
            "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "baseColorTexture": {"index": 0}}})");
    const bake::LoadedScene loaded = gltf.load();
    REQUIRE(loaded.warnings.size() == 1);
    CHECK_THAT(loaded.warnings[0], ContainsSubstring("wall.png") && ContainsSubstring(reason));
    CHECK(loaded.scene.materials.at(0).base_color.r == 0.5f);
    const bake::Image& stand_in = loaded.scene.images.at(loaded.scene.materials[0].base_color_texture.value().image);
    CHECK(stand_in.texels.at(0) == std::array<std::uint8_t, 4>{128, 128, 128, 255});
}

TEST_CASE("an image past the limit is refused from its header", "[limits]") {
    std::string header = png_of(two_texels).substr(0, 45);
    header[18] = 0x50;  // The width, big-endian: 0x5002.
    GltfBuilder gltf;
    gltf.set(base_texture + "/index", gltf.add_texture(header));
    CHECK_THAT(gltf.refusal(), ContainsSubstring("images[0]: is 20482 x 1 texels, over the limit"));
}

TEST_CASE("only what the material model uses is read") {
    GltfBuilder gltf;
    gltf.add_texture(png_of(two_texels));
    gltf.add_texture("never decoded, so never found to be no image");
    gltf.set("~/attributes/NORMAL", gltf.add_accessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3))
        .set("~/attributes/TANGENT", gltf.add_accessor<float>({1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1}, 4))
        .set("/materials", R"([{"normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 1},
            "emissiveTexture": {"index": 1}, "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}},
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}])");
    CHECK(gltf.load().scene.images.empty());

    const bake::LoadedScene loaded = gltf.load({.materials = bake::MaterialModel::pbr});
    CHECK(loaded.warnings.empty());
    CHECK(loaded.scene.images.size() == 1);
    const bake::Material& material = loaded.scene.materials.at(0);
    CHECK((material.normal_texture && material.metallic_roughness_texture && material.normal_scale == 2));
    CHECK(loaded.scene.meshes.at(0).tangents.at(0) == std::array{1.0f, 0.0f, 0.0f, -1.0f});
}

TEST_CASE("an unlit material emits its colour, and reflects nothing") {
    GltfBuilder gltf;
    gltf.set(
            "/materials/0",
            R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1]}})")
        .set(base_texture + "/index", gltf.add_texture(png_of(two_texels)))
        .set("~/attributes/COLOR_0", gltf.add_accessor<float>({1, 1, 0, 0.5f, 1, 0, 0, 1, 0}, 3));
    const bake::Scene scene = gltf.load().scene;
    const bake::Material& material = scene.materials.at(scene.meshes.at(0).material);
    CHECK(material.emission == Rgb{0.25f, 0.25f, 0});
    CHECK(material.base_color == Rgb{});
    CHECK(material.emission_texture);
}

TEST_CASE("specular-glossiness converts back to the metallic-roughness material that it was made from") {
    const Rgb base{0.9f, 0.6f, 0.2f};
    const float metallic = GENERATE(0.0f, 0.3f, 0.8f, 1.0f);
    const Rgb specular = Rgb{0.04f, 0.04f, 0.04f} * (1 - metallic) + base * metallic;
    const auto converted =
        bake::gltf::to_metallic_roughness({base * (0.96f * (1 - metallic) / (1 - specular.r)), specular, 0.75f});
    const Rgb color = converted.base_color;
    CHECK(all_near({{color.r, color.g, color.b}}, {{base.r, base.g, base.b}}));
    CHECK_THAT(converted.metallic, WithinAbs(metallic, 1e-5));
    CHECK(converted.roughness == 0.25f);
}

TEST_CASE("specular-glossiness textures are converted texel by texel") {
    GltfBuilder gltf;
    gltf.add_texture(png_of({1, 1, {{0, 0, 0, 200}}}));
    gltf.add_texture(png_of({2, 1, {{255, 200, 100, 255}, {0, 0, 0, 55}}}));
    gltf.set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness",
             R"({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}})");
    const bake::Scene scene = gltf.load({.materials = bake::MaterialModel::pbr}).scene;
    const bake::Material& material = scene.materials.at(0);
    CHECK(scene.images.size() == 2);
    CHECK(scene.images.at(required(material.base_color_texture).image).texels ==
          decltype(bake::Image::texels){{255, 200, 100, 200}, {0, 0, 0, 200}});
    CHECK(scene.images.at(required(material.metallic_roughness_texture).image).texels ==
          decltype(bake::Image::texels){{0, 0, 255, 255}, {0, 200, 0, 255}});
}
