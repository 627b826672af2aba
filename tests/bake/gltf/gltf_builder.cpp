#include "bake/gltf/gltf_builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "libprobe/vector_math.hpp"

namespace libprobe::test {

GltfBuilder::GltfBuilder() : json_(std::make_shared<nlohmann::json>()) {
    set("", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [{}],
                "meshes": [{"primitives": [{"material": 0}]}], "buffers": [{"uri": "level.bin"}]})");
    set("~/attributes/POSITION", add_accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3));
}

GltfBuilder& GltfBuilder::set(const std::string& pointer, const std::string& json) {
    const std::string whole = pointer.starts_with('~') ? "/meshes/0/primitives/0" + pointer.substr(1) : pointer;
    (*json_)[nlohmann::json::json_pointer(whole)] = nlohmann::json::parse(json);
    return *this;
}

std::size_t GltfBuilder::add_view(const std::string& bytes) {
    nlohmann::json& views = (*json_)["bufferViews"];
    views.push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    set("/buffers/0/byteLength", buffer_.size());
    return views.size() - 1;
}

std::size_t GltfBuilder::add_accessor(const std::string& json) {
    set("/accessors/-", json);
    return json_->at("accessors").size() - 1;
}

std::string GltfBuilder::add_node(const std::string& name, const std::vector<Quad>& quads,
                                  const std::string& material) {
    std::vector<float> positions;
    for (const Quad& quad : quads) {
        for (const int corner : {0, 1, 2, 0, 2, 3})
            positions.insert(positions.end(), {quad[corner].x, quad[corner].y, quad[corner].z});
    }
    nlohmann::json& root = *json_;
    nlohmann::json primitive{{"attributes", {{"POSITION", add_accessor(positions, 3)}}}};
    if (!material.empty()) {
        primitive["material"] = root["materials"].size();
        set("/materials/-", material);
    }
    const std::size_t node = root["nodes"].size();
    root["scenes"][0]["nodes"].push_back(node);
    root["nodes"].push_back({{"name", name}, {"mesh", root["meshes"].size()}});
    root["meshes"].push_back({{"primitives", {primitive}}});
    return "/nodes/" + std::to_string(node);
}

std::size_t GltfBuilder::add_packed_accessor(const std::string& bytes, int type, int components, std::size_t count,
                                             bool normalized) {
    const std::string shape = components == 1    ? "SCALAR"
                              : components == 16 ? "MAT4"
                                                 : "VEC" + std::to_string(components);
    return add_accessor(nlohmann::json{
        {"bufferView", add_view(bytes)},
        {"componentType", type},
        {"type", shape},
        {"count", count},
        {"normalized",
         normalized}}.dump());
}

std::size_t GltfBuilder::add_texture(const std::string& image_file) {
    const std::size_t view = add_view(image_file), index = (*json_)["images"].size();
    (*json_)["images"].push_back({{"bufferView", view}});
    (*json_)["textures"].push_back({{"source", index}});
    return index;
}

std::string GltfBuilder::glb() const {
    nlohmann::json json = *json_;
    json["buffers"][0].erase("uri");
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" + text +
           word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
}

bake::LoadedScene GltfBuilder::load(const bake::Settings& settings) const {
    folder_.write("level.bin", buffer_);
    // Every scene of these tests is also a seed for the fuzzer.
    if (const char* seeds = std::getenv("LIBPROBE_FUZZ_SEEDS"); seeds && json_->is_object()) {
        const std::string file = glb();
        std::ofstream(std::filesystem::path(seeds) / std::to_string(std::hash<std::string>()(file)), std::ios::binary)
            << file;
    }
    return bake::load_gltf(folder_.write("level.gltf", json_->dump()), settings);
}

std::string GltfBuilder::refusal(const bake::Settings& settings) const {
    return refusal_of([&] { return load(settings); });
}

std::vector<Vec3> world_corners(const bake::Scene& scene) {
    std::vector<Vec3> corners;
    for (const bake::Instance& instance : scene.instances) {
        const bake::Mesh& mesh = scene.meshes.at(instance.mesh);
        const bake::Transform& t = instance.transform;
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t vertex : triangle) {
                const Vec3 p = mesh.positions.at(vertex);
                corners.push_back(t.x * p.x + t.y * p.y + t.z * p.z + t.translation);
            }
        }
    }
    return corners;
}

bool all_near(const std::vector<Vec3>& a, const std::vector<Vec3>& b, float tolerance) {
    return std::ranges::equal(a, b, [&](const Vec3& p, const Vec3& q) { return length(p - q) <= tolerance; });
}

}  // namespace libprobe::test
