#include "edit/level_sketch.hpp"

#include "math/sampler.hpp"
#include "schedule/input_hasher.hpp"

namespace libprobe::bake {
namespace {

/// Along an edge. So many texels tell a texture's mean to about a percent, and keep the layout of an atlas.
constexpr std::uint32_t thumbnail_size = 64;

template <class Visit>
void for_each_texture(Material& material, const Visit& visit) {
    for (std::optional<Texture>* texture :
         {&material.base_color_texture, &material.emission_texture, &material.transmission_texture,
          &material.metallic_roughness_texture, &material.normal_texture, &material.diffuse_transmission_texture,
          &material.diffuse_transmission_color_texture}) {
        if (*texture) visit(**texture);
    }
}

/// One texel from each block, and not its mean, so that an alpha test still covers as much.
Image thumbnail_of(const Image& image) {
    Image small{std::min(image.width, thumbnail_size), std::min(image.height, thumbnail_size)};
    const auto pick = [](std::uint64_t block, std::uint64_t hash, std::uint64_t size, std::uint64_t blocks) {
        return block * size / blocks + hash % (size / blocks);
    };
    for (std::uint32_t i = 0; i < small.width * small.height; ++i) {
        small.texels.push_back(
            image.texels[pick(i / small.width, mix_seed(0, i), image.height, small.height) * image.width +
                         pick(i % small.width, mix_seed(1, i), image.width, small.width)]);
    }
    return small;
}

/// With the content of its images in place of their numbers, which shift when another is added.
Material by_content(Material material, std::span<const Fingerprint> images) {
    for_each_texture(material,
                     [&](Texture& texture) { texture.image = static_cast<std::uint32_t>(images[texture.image]); });
    return material;
}

LevelSketch::Keys keys_of(const Mesh& mesh, const Material& material) {
    const Fingerprint paint = hash_of(mesh.uvs[0], mesh.uvs[1], mesh.colors);
    const bool is_glass = material.transmission > 0;
    return {hash_of(mesh.positions, mesh.triangles, mesh.normals, mesh.lightmap_uvs, mesh.vertex_numbers,
                    material.double_sided),
            hash_of(material.alpha_mode, material.double_sided, is_glass, is_glass && material.metallic >= 1,
                    material.diffuse_transmission > 0,
                    material.alpha_mode == AlphaMode::opaque
                        ? 0
                        : hash_of(material.alpha, material.alpha_cutoff, material.base_color_texture, paint)),
            hash_of(material, paint, mesh.tangents)};
}

Mesh mesh_for_paths(const Mesh& mesh, Material material, MaterialModel model) {
    Mesh plain{
        .positions = mesh.positions, .triangles = mesh.triangles, .colors = mesh.colors, .material = mesh.material};
    for_each_texture(material, [&](const Texture& texture) { plain.uvs[texture.uv_set] = mesh.uvs[texture.uv_set]; });
    if (model == MaterialModel::pbr) plain.normals = mesh.normals, plain.tangents = mesh.tangents;
    return plain;
}

}  // namespace

std::string source_name(const Plan& plan, std::uint32_t source) {
    return source < plan.grouped.always_on() ? plan.grouped.groups[source].name : "";
}

Lighting source_lighting(const Plan& plan, std::uint32_t source) {
    return plan.grouped.groups.empty() ? plan.lighting : plan.grouped.alone(source);
}

LevelSketch::LevelSketch(const Scene& level, const Settings& settings, const Plan& plan)
    : scene{.materials = level.materials, .instances = level.instances} {
    std::vector<Fingerprint> images;
    for (const Image& image : level.images)
        images.push_back(hash_of(image)), scene.images.push_back(thumbnail_of(image));
    // A few texels of these may give all the light.
    for (const Material& material : level.materials) {
        if (const auto& glow = material.emission_texture; glow && material.emission != Rgb{})
            scene.images[glow->image] = level.images[glow->image];
    }

    std::vector<Keys> of_meshes;
    for (const Mesh& mesh : level.meshes) {
        const Material& material = level.materials[mesh.material];
        of_meshes.push_back(keys_of(mesh, by_content(material, images)));
        scene.meshes.push_back(mesh_for_paths(mesh, material, settings.materials));
    }
    for (const Instance& instance : level.instances) {
        const auto& [shape, solidity, look] = of_meshes[instance.mesh];
        keys.push_back({shape, hash_of(solidity, instance.casts_shadow, instance.blocking, instance.lod),
                        hash_of(look, instance.light_group)});
    }

    std::map<const SkyImage*, Fingerprint> hashes{{nullptr, 0}};
    const auto note_image = [&](const std::shared_ptr<const SkyImage>& image) {
        const auto [known, is_new] = hashes.try_emplace(image.get());
        if (is_new) lamp_images[known->second = hash_of(image)] = *image;
        return known->second;
    };
    for (std::uint32_t source = 0; source <= plan.grouped.always_on(); ++source) {
        Lighting lighting = source_lighting(plan, source);
        const Sky& sky = lighting.sky;
        Source& own = sources[source_name(plan, source)] = {
            sky.color, sky.intensity, sky.rotation, sky.image ? hash_of(sky.image) : 0, std::move(lighting.lights)};
        for (const Light& light : own.lights) own.images.push_back({note_image(light.ies), note_image(light.cookie)});
    }
    for (const Material& material : level.materials)
        tables.push_back(material.measured ? material.measured->hash() : 0);
}

void LevelSketch::link_shared_parts(const LevelSketch& now) {
    std::map<Fingerprint, std::shared_ptr<const SkyImage>> images{{0, nullptr}};
    for (const auto& [name, source] : now.sources) {
        for (std::size_t i = 0; i < source.lights.size(); ++i)
            images.emplace(source.images[i][0], source.lights[i].ies),
                images.emplace(source.images[i][1], source.lights[i].cookie);
    }
    for (auto& [hash, image] : std::exchange(lamp_images, {}))
        images.emplace(hash, std::make_shared<SkyImage>(std::move(image)));
    for (auto& [name, source] : sources) {
        for (std::size_t i = 0; i < source.lights.size(); ++i)
            source.lights[i].ies = images.at(source.images.at(i)[0]),
            source.lights[i].cookie = images.at(source.images[i][1]);
    }
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        if (const auto same = std::ranges::find(now.tables, tables.at(i)); same != now.tables.end())
            scene.materials[i].measured = now.scene.materials[same - now.tables.begin()].measured;
    }
}

}  // namespace libprobe::bake
