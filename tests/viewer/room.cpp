#include "room.hpp"

#include <fmt/core.h>

#include <cmath>

#include "libprobe/vector_math.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {
namespace {

std::string unit_cube_triangles() {
    std::string bytes;
    for (int side = 0; side < 6; ++side) {
        const Quad quad = face({{0, 0, 0}, {1, 1, 1}}, side / 2, side % 2);
        for (const int corner : {0, 1, 2, 0, 2, 3}) bytes.append(reinterpret_cast<const char*>(&quad[corner]), 12);
    }
    return bytes;
}

}  // namespace

Room::Room() {
    add_box({{-20, -1, -20}, {20, 0, 20}}, matte({albedo, albedo, albedo}));
    folder.write("cube.bin", unit_cube_triangles());
}

void Room::add_box(const Box& box, const std::string& material) {
    pieces_.push_back({box, material});
}

void Room::add_face(const Box& box, int axis, int side, const std::string& material) {
    pieces_.push_back({box, material, 1 + 2 * axis + side});
}

std::string Room::daylight() {
    return fmt::format(R"("sky": {{"color": [{0}, {0}, {0}]}}, "reflection_probes": [],
        "lights": [{{"type": "directional", "direction": [-1, -1, 0], "intensity": {1}}}])",
                       sky, sun_lux);
}

std::string Room::matte(Rgb color) {
    return fmt::format(R"({{"pbrMetallicRoughness": {{"baseColorFactor": [{}, {}, {}, 1], "metallicFactor": 0}}}})",
                       color.r, color.g, color.b);
}

void Room::write(const std::string& settings) const {
    std::string roots, nodes, meshes, materials, faces;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const char* comma = i > 0 ? "," : "";
        const Vec3 low = pieces_[i].box.min, size = pieces_[i].box.max - low;
        roots += fmt::format("{}{}", comma, i);
        nodes += fmt::format(R"({}{{"mesh": {}, "translation": [{}, {}, {}], "scale": [{}, {}, {}]}})", comma, i, low.x,
                             low.y, low.z, size.x, size.y, size.z);
        meshes += fmt::format(R"({}{{"primitives": [{{"attributes": {{"POSITION": {}}}, "material": {}}}]}})", comma,
                              pieces_[i].accessor, i);
        materials += comma + pieces_[i].material;
    }
    for (int side = 0; side < 6; ++side) {
        faces += fmt::format(
            R"(, {{"bufferView": 0, "byteOffset": {}, "componentType": 5126, "count": 6, "type": "VEC3"}})", 72 * side);
    }
    folder.write("room.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [{}]}}],
        "nodes": [{}], "meshes": [{}], "materials": [{}],
        "buffers": [{{"uri": "cube.bin", "byteLength": 432}}], "bufferViews": [{{"buffer": 0, "byteLength": 432}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3",
                        "min": [0, 0, 0], "max": [1, 1, 1]}}{}]}})",
                                          roots, nodes, meshes, materials, faces));
    folder.write("room.json", R"({"volumes": [{"min": [-3, 0.2, -3], "max": [3, 1.2, 3], "spacing": 1}],
        "samples": 1024, )" + settings +
                                  "}");
}

void Room::bake(const std::string& settings) const {
    write(settings);
    const Outcome outcome =
        run_program("probe-bake", {folder / "room.gltf", "-c", folder / "room.json", "-o", folder / "room.probes"});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
}

std::vector<std::string> Room::arguments(std::initializer_list<std::string> more) const {
    std::vector<std::string> words{folder / "room.gltf"};
    if (exists(folder / "room.probes")) words.push_back(folder / "room.probes");
    words.insert(words.end(), {"-c", folder / "room.json", "--fov", "90", "--exposure", "0"});
    if (std::ranges::find(more, "--camera") == more.end())
        words.insert(words.end(), {"--camera", fmt::format("0,{},0", camera_height), "--look-at", "0,0,0"});
    // It is exact for an even sky over a dark floor, which has no band 2.
    if (std::ranges::find(more, "--basis") == more.end()) words.insert(words.end(), {"--basis", "linear"});
    words.insert(words.end(), more);
    return words;
}

std::array<int, 2> Picture::pixel_of(const Vec3& point) const {
    const float pixels_per_metre = image.height / 2.0f / (Room::camera_height - point.y);
    return {static_cast<int>(image.width / 2.0f + point.x * pixels_per_metre),
            static_cast<int>(image.height / 2.0f + point.z * pixels_per_metre)};
}

Rgb Picture::color(const std::array<int, 2>& pixel) const {
    const auto& texel = image.texels.at(pixel[1] * image.width + pixel[0]);
    const auto linear = [](float code) {
        return code <= 0.04045f ? code / 12.92f : std::pow((code + 0.055f) / 1.055f, 2.4f);
    };
    return {linear(texel[0] / 255.0f), linear(texel[1] / 255.0f), linear(texel[2] / 255.0f)};
}

}  // namespace libprobe::test
