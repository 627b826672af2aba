#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "libprobe/bake/error.hpp"
#include "libprobe/bake/gltf.hpp"
#include "support/programs.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The message of the bake::Error that `work` throws, or "accepted".
template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const bake::Error& error) {
        return error.what();
    }
    return "accepted";
}

/// Writes glTF files. It starts with one node, whose mesh is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0) of material
/// 0.
class GltfBuilder {
public:
    GltfBuilder();

    /// Puts JSON text at a JSON pointer. "~" at its start is short for "/meshes/0/primitives/0".
    GltfBuilder& set(const std::string& pointer, const std::string& json);
    GltfBuilder& set(const std::string& pointer, std::size_t number) { return set(pointer, std::to_string(number)); }

    /// Each returns the new index.
    std::size_t add_view(const std::string& bytes);
    std::size_t add_accessor(const std::string& json);
    std::size_t add_texture(const std::string& image_file);
    template <class T>
    std::size_t add_accessor(const std::vector<T>& values, int components, bool normalized = false) {
        const int type = std::is_floating_point_v<T> ? 5126
                         : sizeof(T) == 4            ? 5125
                                                     : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        return add_packed_accessor(bytes_of(values), type, components, values.size() / components, normalized);
    }

    /// Adds a root node with a mesh of its own, and returns its pointer. `material` is JSON, or empty for none.
    std::string add_node(const std::string& name, const std::vector<Quad>& quads, const std::string& material);
    /// Takes the first node out of the scene.
    GltfBuilder& clear() { return set("/scenes/0/nodes", "[]"); }

    [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }
    [[nodiscard]] const std::string& buffer() const { return buffer_; }
    [[nodiscard]] std::string glb() const;
    /// As level.gltf, beside level.bin.
    [[nodiscard]] bake::LoadedScene load(const bake::Settings& settings = {}) const;
    [[nodiscard]] std::string refusal(const bake::Settings& settings = {}) const;

private:
    std::size_t add_packed_accessor(const std::string& bytes, int type, int components, std::size_t count,
                                    bool normalized);

    TemporaryFolder folder_;
    std::shared_ptr<nlohmann::json> json_;
    std::string buffer_;
};

/// The corners of all triangles, in world space.
[[nodiscard]] std::vector<Vec3> world_corners(const bake::Scene& scene);

[[nodiscard]] bool all_near(const std::vector<Vec3>& a, const std::vector<Vec3>& b, float tolerance = 1e-5f);

}  // namespace libprobe::test
