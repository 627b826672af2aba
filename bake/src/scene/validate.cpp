#include "scene/validate.hpp"

#include <algorithm>
#include <cmath>

#include "io/fail.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

/// One element of a scene, for messages.
struct ScenePart {
    const char* list;
    std::size_t index;

    void require(bool holds, const char* field, const char* rule) const {
        if (!holds) fail("scene.{}[{}].{} {}.", list, index, field, rule);
    }
};

bool is_finite_vector(const Vec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}
bool is_share(float x) {
    return x >= 0 && x <= 1;
}

void validate_material(const Scene& scene, const Material& material, const ScenePart& part) {
    const Rgb &color = material.base_color, &emission = material.emission;
    part.require(is_share(color.r) && is_share(color.g) && is_share(color.b), "base_color", "must be from 0 to 1");
    part.require(
        is_finite_vector({emission.r, emission.g, emission.b}) && std::min({emission.r, emission.g, emission.b}) >= 0,
        "emission", "must be finite and not negative");
    const Rgb& passed = material.diffuse_transmission_color;
    part.require(is_share(passed.r) && is_share(passed.g) && is_share(passed.b), "diffuse_transmission_color",
                 "must be from 0 to 1");
    for (const auto& [value, field] : {std::pair(material.alpha, "alpha"),
                                       {material.transmission, "transmission"},
                                       {material.diffuse_transmission, "diffuse_transmission"},
                                       {material.metallic, "metallic"},
                                       {material.roughness, "roughness"}}) {
        part.require(is_share(value), field, "must be from 0 to 1");
    }
    for (const auto& [slot, field] :
         {std::pair(&material.base_color_texture, "base_color_texture"),
          {&material.emission_texture, "emission_texture"},
          {&material.transmission_texture, "transmission_texture"},
          {&material.metallic_roughness_texture, "metallic_roughness_texture"},
          {&material.diffuse_transmission_texture, "diffuse_transmission_texture"},
          {&material.diffuse_transmission_color_texture, "diffuse_transmission_color_texture"},
          {&material.normal_texture, "normal_texture"}}) {
        if (!*slot) continue;
        const Texture& texture = **slot;
        part.require(texture.image < scene.images.size() && !scene.images[texture.image].texels.empty(), field,
                     "must name an image of scene.images that has texels");
        part.require(texture.uv_set < 2, field, "must use UV set 0 or 1");
    }
}

void validate_mesh(const Scene& scene, const Mesh& mesh, const ScenePart& part) {
    part.require(mesh.material < scene.materials.size(), "material", "must be an index into scene.materials");
    part.require(std::ranges::all_of(mesh.positions, is_finite_vector), "positions", "must be finite");
    const auto in_range = [&](const auto& triangle) { return std::ranges::max(triangle) < mesh.positions.size(); };
    part.require(std::ranges::all_of(mesh.triangles, in_range), "triangles", "must hold indices into positions");
    for (const auto& [size, field] : {std::pair(mesh.normals.size(), "normals"),
                                      {mesh.tangents.size(), "tangents"},
                                      {mesh.uvs[0].size(), "uvs[0]"},
                                      {mesh.uvs[1].size(), "uvs[1]"},
                                      {mesh.colors.size(), "colors"},
                                      {mesh.lightmap_uvs.size(), "lightmap_uvs"},
                                      {mesh.vertex_numbers.size(), "vertex_numbers"}}) {
        part.require(size == 0 || size == mesh.positions.size(), field, "must be empty, or as long as positions");
    }
}

}  // namespace

void validate(const Scene& scene) {
    validate(scene.lights, "scene.lights");
    validate(scene.reflection_probes, "scene.reflection_probes");
    for (std::size_t i = 0; i < scene.images.size(); ++i) {
        const Image& image = scene.images[i];
        ScenePart{"images", i}.require(image.texels.size() == std::size_t{image.width} * image.height, "texels",
                                       "must number width x height");
    }
    for (std::size_t i = 0; i < scene.materials.size(); ++i)
        validate_material(scene, scene.materials[i], {"materials", i});
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) validate_mesh(scene, scene.meshes[i], {"meshes", i});
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        const ScenePart part{"instances", i};
        const auto& [x, y, z, translation] = scene.instances[i].transform;
        part.require(scene.instances[i].mesh < scene.meshes.size(), "mesh", "must be an index into scene.meshes");
        part.require(std::ranges::all_of(std::array{x, y, z, translation}, is_finite_vector), "transform",
                     "must be finite");
        const std::size_t blocking = scene.instances[i].blocking.size();
        part.require(blocking == 0 || blocking == scene.meshes[scene.instances[i].mesh].triangles.size(), "blocking",
                     "must be empty, or as long as its mesh's triangles");
        if (const auto size = scene.instances[i].texel_size)
            validate_texel_size(size, fmt::format("scene.instances[{}].texel_size", i));
        part.require(scene.instances[i].lightmap != LightmapUse::authored ||
                         !scene.meshes[scene.instances[i].mesh].lightmap_uvs.empty(),
                     "lightmap", "is authored, so its mesh must have lightmap_uvs");
    }
}

}  // namespace libprobe::bake
