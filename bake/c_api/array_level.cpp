#include "array_level.hpp"

#include <cstring>
#include <numeric>

#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/json.hpp"
#include "io/limits.hpp"

namespace libprobe::bake {
namespace {

void check_range(const char* field, std::initializer_list<float> values, float most) {
    for (const float value : values) {
        if (!(value >= 0 && value <= most)) fail("{} holds {}, but it must be from 0 to {:g}.", field, value, most);
    }
}

void check_texture(const char* field, const libprobe_texture& texture) {
    const auto [texels, width, height] = texture;
    if (texels != nullptr && (std::min(width, height) == 0 || std::max(width, height) > limits::image_side))
        fail("{} is {} x {}, but each side must be from 1 to {}.", field, width, height, limits::image_side);
}

Elements attribute_of(const void* values, std::size_t components, std::size_t count) {
    Elements elements{components, std::vector<float>(components * count)};
    std::memcpy(elements.values.data(), values, elements.values.size() * sizeof(float));
    return elements;
}

}  // namespace

std::size_t ArrayLevel::count(const char* list) const {
    return root_.contains(list) ? root_[list].size() : 0;
}

nlohmann::json ArrayLevel::add_texture(const libprobe_texture& texture) {
    Image image{texture.width, texture.height};
    image.texels.resize(std::size_t{texture.width} * texture.height);
    std::memcpy(image.texels.data(), texture.texels, std::span(image.texels).size_bytes());
    const std::size_t view = glb_.add_view(encode_png(image)), index = count("images");
    root_["images"].push_back({{"bufferView", view}, {"mimeType", "image/png"}});
    root_["textures"].push_back({{"source", index}});
    return {{"index", index}};
}

void ArrayLevel::add(const libprobe_material& material) {
    const auto& [size, color, emission, metallic, roughness, transmission, cutoff, double_sided, color_map,
                 emission_map] = material;
    within(fmt::format("materials[{}]", count("materials")), [&material] {
        check_range("base_color", {material.base_color.r, material.base_color.g, material.base_color.b}, 1);
        check_range("emission", {material.emission.r, material.emission.g, material.emission.b},
                    std::numeric_limits<float>::max());
        check_range("metallic", {material.metallic}, 1);
        check_range("roughness", {material.roughness}, 1);
        check_range("transmission", {material.transmission}, 1);
        check_range("alpha_cutoff", {material.alpha_cutoff}, 1);
        check_texture("base_color_texture", material.base_color_texture);
        check_texture("emission_texture", material.emission_texture);
    });
    nlohmann::json json;
    const auto extend = [&](const char* extension, const char* key, float value) {
        json["extensions"][extension][key] = value;
        nlohmann::json& used = root_["extensionsUsed"];
        if (std::find(used.begin(), used.end(), extension) == used.end()) used.push_back(extension);
    };
    nlohmann::json& surface = json["pbrMetallicRoughness"];
    surface["baseColorFactor"] = std::array{color.r, color.g, color.b, 1.0f};
    surface["metallicFactor"] = metallic, surface["roughnessFactor"] = roughness;
    if (color_map.texels != nullptr) surface["baseColorTexture"] = add_texture(color_map);
    json["doubleSided"] = double_sided != 0;
    if (cutoff > 0) json["alphaMode"] = "MASK", json["alphaCutoff"] = cutoff;
    if (transmission > 0) extend("KHR_materials_transmission", "transmissionFactor", transmission);
    if (const float strength = std::max({emission.r, emission.g, emission.b}); strength > 0) {
        json["emissiveFactor"] = std::array{emission.r / strength, emission.g / strength, emission.b / strength};
        extend("KHR_materials_emissive_strength", "emissiveStrength", strength);
        if (emission_map.texels != nullptr) json["emissiveTexture"] = add_texture(emission_map);
    }
    root_["materials"].push_back(std::move(json));
}

void ArrayLevel::add(const libprobe_mesh& mesh) {
    const std::span indices(mesh.indices, std::size_t{3} * mesh.triangle_count);
    within(fmt::format("meshes[{}]", count("meshes")), [&] {
        if (mesh.material >= count("materials"))
            fail("material = {}, but only {} were added. Add it first.", mesh.material, count("materials"));
        if (mesh.triangle_count == 0 || mesh.triangle_count > limits::stored_triangles ||
            mesh.vertex_count > 3 * limits::stored_triangles)
            fail("it has {} triangles of {} vertices, but must have from 1 to {} triangles.", mesh.triangle_count,
                 mesh.vertex_count, limits::stored_triangles);
        if (const std::uint32_t last = std::ranges::max(indices); last >= mesh.vertex_count)
            fail("indices holds {}, but it must index the {} positions, from 0.", last, mesh.vertex_count);
        const nlohmann::json& material = root_["materials"][mesh.material];
        if (mesh.uvs == nullptr &&
            (material.contains("emissiveTexture") || material["pbrMetallicRoughness"].contains("baseColorTexture")))
            fail("uvs is null, but its material has a texture.");
    });
    nlohmann::json primitive;
    const auto add_attribute = [&](const char* name, const void* values, std::size_t components) {
        if (values != nullptr)
            primitive["attributes"][name] =
                glb_.add_attribute(attribute_of(values, components, mesh.vertex_count), name);
    };
    add_attribute("POSITION", mesh.positions, 3);
    add_attribute("NORMAL", mesh.normals, 3);
    add_attribute("TEXCOORD_0", mesh.uvs, 2);
    add_attribute("COLOR_0", mesh.colors, 3);
    primitive["indices"] = glb_.add_indices(indices);
    primitive["material"] = mesh.material;
    root_["meshes"].emplace_back()["primitives"].push_back(std::move(primitive));
}

void ArrayLevel::add_node(std::uint32_t mesh, const float* matrix, const char* name, const char* extras) {
    nlohmann::json node;
    within(fmt::format("nodes[{}]", count("nodes")), [&] {
        if (mesh >= count("meshes")) fail("mesh = {}, but only {} were added. Add it first.", mesh, count("meshes"));
        node["mesh"] = mesh;
        if (name != nullptr) node["name"] = name;
        if (matrix != nullptr) {
            if (!std::all_of(matrix, matrix + 16, [](float value) { return std::isfinite(value); }))
                fail("its matrix is not finite.");
            if (std::abs(matrix[3]) + std::abs(matrix[7]) + std::abs(matrix[11]) > 1e-6f)
                fail(
                    "the last row of its matrix must be 0, 0, 0, 1. If that holds the translation, transpose the "
                    "matrix.");
            node["matrix"] = std::vector(matrix, matrix + 16);
        }
        if (extras == nullptr) return;
        node["extras"] = *within("extras", [&] { return parse_json(text_bytes(extras), RepeatedKeys::refused); });
        if (!node["extras"].is_object()) fail("extras must be an object of JSON.");
    });
    root_["nodes"].push_back(std::move(node));
}

GltfSource ArrayLevel::gltf() const {
    if (count("nodes") == 0) fail("the level has no nodes. Place each mesh with libprobe_job_add_node().");
    nlohmann::json root = root_;
    root["asset"] = {{"version", "2.0"}, {"generator", "libprobe " LIBPROBE_VERSION}};
    std::vector<std::size_t> nodes(count("nodes"));
    std::iota(nodes.begin(), nodes.end(), 0);
    root["scenes"].emplace_back()["nodes"] = nodes;
    root["scene"] = 0;
    return {"the level", GlbBuilder(glb_).finish(std::move(root))};
}

}  // namespace libprobe::bake
