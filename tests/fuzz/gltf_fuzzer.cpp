// Loads a .glb, and checks that whatever loads is a scene that the tracer can index without further checks.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>

#include "gltf/read_level.hpp"
#include "libprobe/bake/error.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using namespace libprobe;

void expect(bool condition) {
    if (!condition) std::abort();
}

bool is_finite(const Vec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

void check_scene(const bake::Scene& scene) {
    for (const bake::Material& m : scene.materials) {
        for (const auto& texture : {m.base_color_texture, m.emission_texture, m.transmission_texture,
                                    m.metallic_roughness_texture, m.normal_texture}) {
            expect(!texture || (texture->image < scene.images.size() && texture->uv_set < 2));
        }
        expect(is_finite({m.base_color.r, m.metallic, m.emission.r}));
    }
    for (const bake::Mesh& mesh : scene.meshes) {
        expect(mesh.material < scene.materials.size());
        for (const auto& corners : mesh.triangles) expect(std::ranges::max(corners) < mesh.positions.size());
        for (const std::size_t size :
             {mesh.normals.size(), mesh.tangents.size(), mesh.colors.size(), mesh.uvs[0].size(), mesh.uvs[1].size()}) {
            expect(size == 0 || size == mesh.positions.size());
        }
        expect(std::ranges::all_of(mesh.positions, is_finite) && std::ranges::all_of(mesh.normals, is_finite));
    }
    for (const bake::Instance& instance : scene.instances) {
        const auto& [x, y, z, translation] = instance.transform;
        expect(instance.mesh < scene.meshes.size() && std::ranges::all_of(std::array{x, y, z, translation}, is_finite));
    }
}

/// So that no run opens any file but its own.
bool may_name_a_file(std::string_view input) {
    for (std::size_t at = 0; (at = input.find("uri\"", at)) != std::string_view::npos; ++at) {
        if (!input.substr(at).starts_with("uri\":\"data:")) return true;
    }
    return input.find("\\u") != std::string_view::npos;
}

void mutate_bytes(std::string& bytes, std::size_t room) {
    const std::size_t size = bytes.size();
    bytes.resize(size + room);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

/// Changing bytes mostly breaks the JSON, so this swaps one of its numbers for a value that is likely to hurt.
void mutate_number(std::string& json, std::minstd_rand& random) {
    constexpr std::array values{"0",    "1",     "2",     "3",     "4",          "5",          "6",
                                "8",    "-1",    "0.5",   "255",   "5120",       "5121",       "5122",
                                "5123", "5125",  "5126",  "20000", "2147483648", "4294967295", "1e-40",
                                "3e38", "-3e38", "1e300", "null",  "[]",         "{}",         "\"\""};
    const std::size_t digit = json.find_first_of("0123456789", random() % (json.size() + 1));
    if (digit == std::string::npos) return;
    const std::size_t start = json.find_last_not_of("0123456789.-", digit) + 1;
    json.replace(start, json.find_first_not_of("0123456789.e-", digit) - start, values[random() % values.size()]);
}

std::string word(std::size_t value) {
    return {reinterpret_cast<const char*>(&value), 4};
}

}  // namespace

/// Mostly mutates one chunk, and keeps the container around it whole.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    std::uint32_t json_size = 0;
    if (size >= 28) std::memcpy(&json_size, data + 12, 4);
    const auto choice = random() % 16;
    if (size < 28 || json_size > size - 28 || choice == 0) return LLVMFuzzerMutate(data, size, max_size);

    std::string json(data + 20, data + 20 + json_size), binary(data + 28 + json_size, data + size);
    if (choice < 9) {
        mutate_number(json, random);
    } else {
        mutate_bytes(choice < 12 ? json : binary, 32);
    }
    const std::string file = "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" +
                             json + word(binary.size()) + "BIN" + '\0' + binary;
    return file.size() <= max_size ? file.copy(reinterpret_cast<char*>(data), max_size) : size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (may_name_a_file({reinterpret_cast<const char*>(data), size})) return 0;
    static const int file = memfd_create("level", 0);
    expect(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
    try {
        check_scene(
            bake::gltf::read_level("/proc/self/fd/" + std::to_string(file), {.materials = bake::MaterialModel::pbr,
                                                                             .exclude_nodes{"*_g?ard"},
                                                                             .lightmaps = bake::LightmapSettings{}})
                .loaded.scene);
    } catch (const bake::Error&) {  // NOLINT(bugprone-empty-catch)
        // A refusal is a right answer. Any other exception is a finding.
    }
    return 0;
}
