#include "gltf/signature.hpp"

#include <bit>

namespace libprobe::bake::gltf {
namespace {

/// A multiplicative hash by the golden ratio. The rotation brings the high bits, which it mixes best, down again.
std::uint32_t sign_word(std::uint32_t hash, std::uint32_t word) {
    return std::rotl((hash ^ word) * 0x9e3779b9U, 15);
}

template <class Numbers>
std::uint32_t sign_numbers(std::uint32_t hash, const Numbers& numbers) {
    for (const auto number : numbers) {
        const auto value = static_cast<float>(number);
        hash = sign_word(hash, value == 0 || std::isnan(value) ? 0 : std::bit_cast<std::uint32_t>(value));
    }
    return hash;
}

std::uint32_t sign_transform(std::uint32_t hash, const tinygltf::Node& node) {
    using Numbers = std::vector<double>;
    if (!node.matrix.empty()) return sign_numbers(hash, node.matrix);
    hash = sign_numbers(hash, node.translation.empty() ? Numbers{0, 0, 0} : node.translation);
    hash = sign_numbers(hash, node.rotation.empty() ? Numbers{0, 0, 0, 1} : node.rotation);
    return sign_numbers(hash, node.scale.empty() ? Numbers{1, 1, 1} : node.scale);
}

}  // namespace

std::uint32_t triangles_signature(const Mesh& stored) {
    std::uint32_t sum = 0;
    for (const auto& corners : stored.triangles) {
        std::uint32_t triangle = 0;
        for (const std::uint32_t corner : corners)
            triangle += sign_numbers(1, std::bit_cast<std::array<float, 3>>(stored.positions[corner]));
        sum += sign_word(1, triangle);
    }
    return sum;
}

std::uint32_t node_signature(Document& document, const Hierarchy& hierarchy, int node, std::uint32_t triangles) {
    std::uint32_t hash = sign_word(1, triangles);
    if (const auto instancing = find_extension(document.json("nodes", node), "EXT_mesh_gpu_instancing")) {
        for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            const auto index = instancing->at("attributes").find(name);
            if (!index) continue;
            const Accessor values(document, index->index_into(document.json(), "accessors"));
            for (std::size_t i = 0; i < values.count(); ++i) {
                const auto element = values.floats<4>(i);
                hash = sign_numbers(hash, std::span(element).first(values.components()));
            }
        }
    }
    for (; node >= 0; node = hierarchy.parents[node]) hash = sign_transform(hash, document.model().nodes[node]);
    return std::max(hash, left_out_node + 1);
}

}  // namespace libprobe::bake::gltf
