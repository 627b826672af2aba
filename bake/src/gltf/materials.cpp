#include "gltf/materials.hpp"

#include <algorithm>

#include "gltf/specular_glossiness.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::bake::gltf {
namespace {

/// As Blender shows a mesh that has no material. glTF's own default is a white metal, which nobody means.
Material plain_material() {
    return {.base_color{0.8f, 0.8f, 0.8f}, .roughness = 0.5f};
}

/// Exporters do write factors past 1, and a surface that reflects more than it receives has no finite solution.
float unit_factor(float value) {
    return std::clamp(value, 0.0f, 1.0f);
}

template <std::size_t N>
Rgb unit_color(const std::array<float, N>& values) {
    return {unit_factor(values[0]), unit_factor(values[1]), unit_factor(values[2])};
}

Rgb read_emission(const JsonField& json) {
    const auto extension = find_extension(json, "KHR_materials_emissive_strength");
    const double strength = extension ? extension->number_or("emissiveStrength", 1) : 1;
    const auto factor = json.numbers_or<3>("emissiveFactor", {0, 0, 0});
    const auto channel = [&](int i) {
        return static_cast<float>(std::clamp<double>(factor[i] * strength, 0, limits::brightness));
    };
    return {channel(0), channel(1), channel(2)};
}

/// Exporters mark many solid walls as blended or masked, and rays are faster where they need no alpha.
bool lets_no_light_through(const Material& material, const Scene& scene) {
    const float needed = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 1;
    if (!material.base_color_texture) return material.alpha >= needed;
    return std::ranges::all_of(scene.images[material.base_color_texture->image].texels,
                               [&](const auto& texel) { return material.alpha * texel[3] >= 255 * needed; });
}

/// Weighted by area.
Rgb mean_vertex_color(const Mesh& mesh) {
    double total = 0, sums[3]{};
    for (const auto& corners : mesh.triangles) {
        const Vec3 u = mesh.positions[corners[1]] - mesh.positions[corners[0]];
        const Vec3 v = mesh.positions[corners[2]] - mesh.positions[corners[0]];
        const double area = std::hypot(double{u.y} * v.z - double{u.z} * v.y, double{u.z} * v.x - double{u.x} * v.z,
                                       double{u.x} * v.y - double{u.y} * v.x);
        total += 3 * area;
        for (int i = 0; i < 9; ++i) sums[i % 3] += area * mesh.colors[corners[i / 3]][i % 3];
    }
    const auto mean = [&](int i) { return total > 0 ? static_cast<float>(sums[i] / total) : 0; };
    return {mean(0), mean(1), mean(2)};
}

}  // namespace

const MaterialReader::Entry& MaterialReader::read(int material) {
    if (const auto known = entries_.find(material); known != entries_.end()) return known->second;

    Material result = material >= 0 ? Material{.metallic = 1} : plain_material();
    Entry entry{static_cast<std::uint32_t>(scene_.materials.size())};
    if (material >= 0) {
        const JsonField json = document_.json("materials", material);
        const auto older_model = find_extension(json, "KHR_materials_pbrSpecularGlossiness");
        entry.unlit = find_extension(json, "KHR_materials_unlit").has_value();
        if (older_model && !entry.unlit) {
            read_specular_glossiness(*older_model, result, entry.needs);
        } else if (const auto model = json.find("pbrMetallicRoughness")) {
            read_metallic_roughness(*model, result, entry.needs);
        }
        read_shared_properties(json, result, entry.needs);
    }
    if (entry.unlit) {
        // It shows its colour whatever light falls on it: an emitter that reflects nothing.
        result.emission = std::exchange(result.base_color, {});
        result.emission_texture = result.base_color_texture;
        result.metallic = result.roughness = 1;
        result.is_unlit = true;
        result.transmission = result.diffuse_transmission = 0;
        result.diffuse_transmission_texture = result.diffuse_transmission_color_texture = std::nullopt;
        result.metallic_roughness_texture = result.transmission_texture = result.normal_texture = std::nullopt;
    }
    if (result.alpha_mode != AlphaMode::opaque && lets_no_light_through(result, scene_)) {
        entry.stated_mode = std::exchange(result.alpha_mode, AlphaMode::opaque);
    }
    scene_.materials.push_back(std::move(result));
    return entries_[material] = std::move(entry);
}

void MaterialReader::assign(Mesh& mesh, const Entry& entry) {
    mesh.material = entry.index;
    const bool tinted = entry.unlit && !mesh.colors.empty();
    const bool faded = entry.stated_mode != AlphaMode::opaque &&
                       std::ranges::any_of(mesh.colors, [](const auto& color) { return color[3] < 1; });
    if (!tinted && !faded) return;

    Material own = scene_.materials[entry.index];
    // Emission has no vertex colours. Their mean gives off as much light in all.
    if (tinted) own.emission = own.emission * mean_vertex_color(mesh);
    if (faded) own.alpha_mode = entry.stated_mode;
    mesh.material = static_cast<std::uint32_t>(scene_.materials.size());
    scene_.materials.push_back(std::move(own));
}

void MaterialReader::read_metallic_roughness(const JsonField& json, Material& material, VertexNeeds& needs) {
    const auto factor = json.numbers_or<4>("baseColorFactor", {1, 1, 1, 1});
    material.base_color = unit_color(factor);
    material.alpha = unit_factor(factor[3]);
    material.base_color_texture = textures_.read_color(json, "baseColorTexture", needs);
    material.metallic = unit_factor(json.number_or("metallicFactor", 1));
    material.roughness = unit_factor(json.number_or("roughnessFactor", 1));
    if (model_ == MaterialModel::pbr) {
        material.metallic_roughness_texture = textures_.read(json, "metallicRoughnessTexture", needs);
    }
}

void MaterialReader::read_specular_glossiness(const JsonField& json, Material& material, VertexNeeds& needs) {
    const auto diffuse_factor = json.numbers_or<4>("diffuseFactor", {1, 1, 1, 1});
    const SpecularGlossiness factors{unit_color(diffuse_factor),
                                     unit_color(json.numbers_or<3>("specularFactor", {1, 1, 1})),
                                     unit_factor(json.number_or("glossinessFactor", 1))};
    material.alpha = unit_factor(diffuse_factor[3]);
    const auto diffuse = textures_.read_color(json, "diffuseTexture", needs);
    const auto specular = textures_.read(json, "specularGlossinessTexture", needs);

    std::optional<Texture> texture = diffuse ? diffuse : specular;
    if (!texture) {
        const MetallicRoughness converted = to_metallic_roughness(factors);
        material.base_color = converted.base_color;
        material.metallic = converted.metallic;
        material.roughness = converted.roughness;
        return;
    }
    ConvertedImages images = to_metallic_roughness(factors, diffuse ? &scene_.images[diffuse->image] : nullptr,
                                                   specular ? &scene_.images[specular->image] : nullptr);
    texture->image = textures_.add(std::move(images.base_color));
    material.base_color_texture = texture;
    if (model_ == MaterialModel::pbr) {
        texture->image = textures_.add(std::move(images.metallic_roughness));
        material.metallic_roughness_texture = texture;
    }
}

void MaterialReader::read_shared_properties(const JsonField& json, Material& material, VertexNeeds& needs) {
    if (const auto name = json.find("name"); name && name->is_text()) material.name = name->text();
    if (const auto sides = json.find("doubleSided")) material.double_sided = sides->boolean();
    if (const auto mode = json.find("alphaMode")) {
        material.alpha_mode = static_cast<AlphaMode>(mode->choice({"OPAQUE", "MASK", "BLEND"}));
    }
    material.alpha_cutoff = std::max(0.0f, json.number_or("alphaCutoff", 0.5f));

    material.emission = read_emission(json);
    if (material.emission != Rgb{}) material.emission_texture = textures_.read_color(json, "emissiveTexture", needs);

    if (const auto glass = find_extension(json, "KHR_materials_transmission")) {
        material.transmission = unit_factor(glass->number_or("transmissionFactor", 0));
        if (material.transmission > 0)
            material.transmission_texture = textures_.read(*glass, "transmissionTexture", needs);
    }
    if (const auto sheet = find_extension(json, "KHR_materials_diffuse_transmission")) {
        material.diffuse_transmission = unit_factor(sheet->number_or("diffuseTransmissionFactor", 0));
        material.diffuse_transmission_color =
            unit_color(sheet->numbers_or<3>("diffuseTransmissionColorFactor", {1, 1, 1}));
        if (material.diffuse_transmission > 0) {
            material.diffuse_transmission_texture = textures_.read(*sheet, "diffuseTransmissionTexture", needs);
            material.diffuse_transmission_color_texture =
                textures_.read_color(*sheet, "diffuseTransmissionColorTexture", needs);
        }
    }
    // Metal lets no light through, so the diffuse model then needs this texture too.
    const auto model = json.find("pbrMetallicRoughness");
    if (model && material.transmission + material.diffuse_transmission > 0 && material.metallic > 0 &&
        !material.metallic_roughness_texture)
        material.metallic_roughness_texture = textures_.read(*model, "metallicRoughnessTexture", needs);
    if (model_ == MaterialModel::pbr) material.normal_texture = textures_.read(json, "normalTexture", needs);
    if (material.normal_texture) {
        material.normal_scale = json.at("normalTexture").number_or("scale", 1);
        needs.tangents = true;
    }
}

}  // namespace libprobe::bake::gltf
