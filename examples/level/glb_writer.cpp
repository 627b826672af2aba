#include "glb_writer.hpp"

#include <stb_image_write.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <span>
#include <stdexcept>

#include "libprobe/vector_math.hpp"

namespace libprobe::example {
namespace {

using tinygltf::Model;
using tinygltf::Value;

template <class T>
int last_index(const std::vector<T>& items) {
    return static_cast<int>(items.size()) - 1;
}

int add_view(Model& model, std::span<const std::byte> bytes, int target = 0) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    view.target = target;
    for (const std::byte byte : bytes) data.push_back(std::to_integer<unsigned char>(byte));
    data.resize((data.size() + 3) / 4 * 4);
    return last_index(model.bufferViews);
}

/// Scalars are triangles' indices, and vectors are floats.
template <class T>
int add_accessor(Model& model, const std::vector<T>& items, int type) {
    const bool indices = type == TINYGLTF_TYPE_SCALAR;
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = add_view(model, std::as_bytes(std::span(items)),
                                   indices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER);
    accessor.componentType = indices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = items.size() * (indices ? 3 : 1);
    accessor.type = type;
    return last_index(model.accessors);
}

void add_image(Model& model, const bake::Image& image) {
    const auto keep = [](void* context, void* png, int size) {
        add_view(*static_cast<Model*>(context), {static_cast<const std::byte*>(png), static_cast<std::size_t>(size)});
    };
    stbi_write_png_to_func(keep, &model, image.width, image.height, 4, image.texels.data(), 0);
    model.images.emplace_back().mimeType = "image/png";
    model.images.back().bufferView = last_index(model.bufferViews);
    model.textures.emplace_back().source = last_index(model.images);
}

void add_material(Model& model, const bake::Material& source) {
    tinygltf::Material& material = model.materials.emplace_back();
    material.name = source.name;
    tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    pbr.baseColorFactor = {source.base_color.r, source.base_color.g, source.base_color.b, 1};
    pbr.metallicFactor = source.metallic;
    pbr.roughnessFactor = source.roughness;
    if (source.base_color_texture) pbr.baseColorTexture.index = source.base_color_texture->image;

    const Rgb& emission = source.emission;
    if (const double strength = std::max({emission.r, emission.g, emission.b}); strength > 0) {
        material.emissiveFactor = {emission.r / strength, emission.g / strength, emission.b / strength};
        material.extensions["KHR_materials_emissive_strength"] =
            Value(Value::Object{{"emissiveStrength", Value(strength)}});
    }
}

void add_mesh(Model& model, const bake::Mesh& mesh) {
    tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = mesh.material;
    primitive.indices = add_accessor(model, mesh.triangles, TINYGLTF_TYPE_SCALAR);
    primitive.attributes["NORMAL"] = add_accessor(model, mesh.normals, TINYGLTF_TYPE_VEC3);
    primitive.attributes["TEXCOORD_0"] = add_accessor(model, mesh.uvs[0], TINYGLTF_TYPE_VEC2);
    primitive.attributes["POSITION"] = add_accessor(model, mesh.positions, TINYGLTF_TYPE_VEC3);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(mesh.positions, {}, [&](const Vec3& p) { return p[axis]; });
        model.accessors.back().minValues.push_back(low[axis]);
        model.accessors.back().maxValues.push_back(high[axis]);
    }
}

tinygltf::Node& add_node(Model& model, const std::string& name, const bake::Transform& t) {
    tinygltf::Node& node = model.nodes.emplace_back();
    model.scenes[0].nodes.push_back(last_index(model.nodes));
    node.name = name;
    if (t == bake::Transform{}) return node;
    for (const Vec3& column : {t.x, t.y, t.z, t.translation}) {
        node.matrix.insert(node.matrix.end(), {column.x, column.y, column.z, 0});
    }
    node.matrix.back() = 1;
    return node;
}

void add_light(Model& model, const bake::Light& source) {
    tinygltf::Light& light = model.lights.emplace_back();
    light.type = source.type == bake::LightType::directional ? "directional"
                 : source.type == bake::LightType::spot      ? "spot"
                                                             : "point";
    light.color = {source.color.r, source.color.g, source.color.b};
    light.intensity = source.intensity;
    light.spot.innerConeAngle = source.inner_cone;
    light.spot.outerConeAngle = source.outer_cone;

    tinygltf::Node& node = add_node(model, light.type + " light", {});
    node.translation = {source.position.x, source.position.y, source.position.z};
    // The shortest rotation from -Z to d is the quaternion (-Z x d, 1 + -Z . d), normalized.
    const Vec3 d = source.direction * (1 / length(source.direction));
    const double norm = std::sqrt(2.0 - 2 * d.z);
    node.rotation = {d.y / norm, -d.x / norm, 0, (1 - d.z) / norm};
    node.extensions["KHR_lights_punctual"] = Value(Value::Object{{"light", Value(last_index(model.lights))}});
}

void add_camera(Model& model, const bake::Camera& source) {
    tinygltf::Camera& camera = model.cameras.emplace_back();
    camera.type = "perspective";
    camera.perspective.yfov = source.vertical_fov;
    camera.perspective.aspectRatio = 16.0 / 9;
    camera.perspective.znear = 0.05;
    camera.perspective.zfar = 100;
    add_node(model, "camera", source.transform).camera = last_index(model.cameras);
}

}  // namespace

void write_glb(const bake::Scene& scene, const std::filesystem::path& file) {
    Model model;
    model.asset.version = "2.0";
    model.asset.generator = "libprobe's example level";
    model.extensionsUsed = {"KHR_lights_punctual", "KHR_materials_emissive_strength"};
    model.buffers.emplace_back();
    model.scenes.emplace_back();
    model.defaultScene = 0;
    for (const bake::Image& image : scene.images) add_image(model, image);
    for (const bake::Material& material : scene.materials) add_material(model, material);
    for (const bake::Mesh& mesh : scene.meshes) add_mesh(model, mesh);
    for (const bake::Instance& instance : scene.instances) {
        add_node(model, instance.name, instance.transform).mesh = instance.mesh;
    }
    for (const bake::Light& light : scene.lights) add_light(model, light);
    for (const bake::Camera& camera : scene.cameras) add_camera(model, camera);

    std::ofstream out(file, std::ios::binary);
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, out, false, true) || !out.flush()) {
        throw std::runtime_error("cannot write " + file.string());
    }
}

}  // namespace libprobe::example
