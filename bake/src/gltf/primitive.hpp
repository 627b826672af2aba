#pragma once

#include <map>
#include <optional>

#include "gltf/accessor.hpp"
#include "libprobe/bake/scene.hpp"

namespace libprobe::bake::gltf {

/// The attributes that a material has a use for, besides positions, normals and colours.
struct VertexNeeds {
    std::vector<std::uint64_t> uv_sets;  ///< The n of TEXCOORD_n for each of Mesh::uvs that is used.
    bool tangents = false;
};

/// The triangles of a primitive, and only the vertices that they use: some exporters share one vertex list among all.
class Primitive {
public:
    Primitive(Document& document, std::size_t mesh, std::size_t index);

    [[nodiscard]] bool empty() const { return triangles_.empty(); }

    /// With the values as stored, not yet cleaned.
    [[nodiscard]] Mesh read(const VertexNeeds& needs) const;

    /// The element of the accessors for each vertex of read().
    [[nodiscard]] const std::vector<std::uint32_t>& vertex_numbers() const { return vertices_; }

    /// The attribute for each vertex of read(), or nothing if the primitive lacks it.
    template <std::size_t N>
    [[nodiscard]] std::vector<std::array<float, N>> attribute(const std::string& name) const {
        return gather<N>(find(name), name);
    }
    [[nodiscard]] std::size_t morph_target_count() const { return source_.targets.size(); }
    [[nodiscard]] std::vector<std::array<float, 3>> morph_target(std::size_t target, const std::string& name) const;

private:
    [[nodiscard]] std::optional<Accessor> find(const std::string& name) const;
    void assemble(const std::optional<Accessor>& indices);
    void keep_used_vertices();

    template <std::size_t N>
    [[nodiscard]] std::vector<std::array<float, N>> gather(const std::optional<Accessor>& accessor,
                                                           const std::string& role) const {
        if (!accessor) return {};
        // A colour may lack its alpha, which is then 1.
        accessor->require(role, role == "COLOR_0" ? 3 : N, N, stored_vertices_);
        std::array<float, N> ones{};
        ones.fill(1);
        std::vector<std::array<float, N>> values(vertices_.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = accessor->floats(vertices_[i], ones);
        return values;
    }

    Document& document_;
    const tinygltf::Primitive& source_;
    std::map<std::string, Accessor> decompressed_;
    std::size_t stored_vertices_ = 0;
    std::vector<std::uint32_t> vertices_;  ///< The element of the accessors for each vertex that is kept.
    std::vector<std::array<std::uint32_t, 3>> triangles_;
};

/// Without reading them, or decoding Draco data.
[[nodiscard]] std::size_t stated_triangle_count(Document& document, const tinygltf::Primitive& primitive);

/// Removes triangles without area or with a corner that is not finite, and returns how many. Mends other attributes.
std::uint64_t clean_mesh(Mesh& mesh);

}  // namespace libprobe::bake::gltf
