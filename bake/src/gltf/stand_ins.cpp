#include "gltf/stand_ins.hpp"

#include <map>

#include "io/pattern.hpp"
#include "io/warnings.hpp"

namespace libprobe::bake::gltf {
namespace {

bool is_any_of(const std::string& word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// By the habits of Unreal, Godot and Unity. Godot's plain -col is drawn too, and "col" may be a column.
bool names_collision_mesh(const std::string& name) {
    const std::vector<std::string> words = words_of_name(name);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i == 0 && words.size() > 1 && is_any_of(words[i], {"ucx", "ubx", "usp", "ucp", "mcdcx"})) return true;
        if (i > 0 && is_any_of(words[i - 1], {"no", "non", "with", "without"})) continue;
        if (is_any_of(words[i], {"colonly", "convcolonly", "occonly", "navmesh", "collider", "colliders", "collision",
                                 "collisions", "collisionmesh"}))
            return true;
    }
    return false;
}

/// "Rock_LOD1.003" is level 1 of "rock 003 ".
std::pair<std::string, std::string> split_level_of_detail(const std::string& name) {
    const std::vector<std::string> words = words_of_name(name);
    std::string stem, level;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (level.empty() && words[i] == "lod" && i + 1 < words.size() && words[i + 1][0] <= '9') {
            level = words[++i];
        } else {
            stem += words[i] + ' ';
        }
    }
    return {stem, level};
}

/// What each node and those below it have in the bake that stops light.
struct Bulk {
    Bounds box;
    std::uint64_t triangles = 0;
};

std::vector<Bulk> bulk_of_nodes(const Scene& scene, const Hierarchy& hierarchy) {
    std::vector<Bounds> meshes;
    for (const Mesh& mesh : scene.meshes) {
        Bounds& box = meshes.emplace_back();
        for (const Vec3& position : mesh.positions) box.extend(to_eigen(position));
    }
    std::vector<Bulk> bulks(hierarchy.parents.size());
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const Material& material = scene.materials[mesh.material];
        const bool is_invisible = material.alpha_mode != AlphaMode::opaque && material.alpha == 0;
        if (is_invisible || !instance.casts_shadow || !instance.origin) continue;
        const Bounds box = meshes[instance.mesh].transformed(to_eigen(instance.transform));
        for (auto node = static_cast<int>(instance.origin->node); node >= 0; node = hierarchy.parents[node]) {
            bulks[node].box.extend(box);
            bulks[node].triangles += mesh.triangles.size();
        }
    }
    return bulks;
}

}  // namespace

void warn_of_stand_ins(const Document& document, const Hierarchy& hierarchy, LoadedScene& loaded) {
    const tinygltf::Model& model = document.model();
    const std::vector<Bulk> bulks = bulk_of_nodes(loaded.scene, hierarchy);
    std::uint64_t all_triangles = 0;
    for (std::size_t node = 0; node < bulks.size(); ++node)
        all_triangles += hierarchy.parents[node] < 0 ? bulks[node].triangles : 0;

    std::map<std::pair<int, std::string>, std::map<std::string, int>> families;
    std::vector<bool> is_collider(bulks.size());
    for (int node = 0; node < std::ssize(bulks); ++node) {
        if (bulks[node].triangles == 0) continue;
        const std::string& name = model.nodes[node].name;
        // The root of a level may be called anything.
        const bool is_root = model.nodes[node].mesh < 0 && bulks[node].triangles == all_triangles;
        is_collider[node] = !is_root && names_collision_mesh(name);
        const auto [stem, level] = split_level_of_detail(name);
        families[{hierarchy.parents[node], stem}].try_emplace(level, node);
    }
    for (int node = 0; node < std::ssize(bulks); ++node) {
        if (!is_collider[node] || (hierarchy.parents[node] >= 0 && is_collider[hierarchy.parents[node]])) continue;
        warn(loaded, "collision-mesh", model.nodes[node].name,
             "{} is named like a collision mesh, but its {} triangles are baked, and block light. Name it in "
             "exclude_nodes.",
             document.node_label(node), bulks[node].triangles);
    }
    for (const auto& [family, levels] : families) {
        const int finest = levels.begin()->second;
        std::string others;
        for (const auto& [level, node] : levels) {
            if (node != finest && bulks[node].box.intersects(bulks[finest].box))
                others += (others.empty() ? "" : ", ") + document.node_label(node);
        }
        if (others.empty()) continue;
        warn(loaded, "lod-siblings", model.nodes[finest].name,
             "{} is baked together with its other levels of detail, which shade it: {}. Name those in exclude_nodes, "
             "with a pattern such as \"*_LOD1\".",
             document.node_label(finest), others);
    }
}

}  // namespace libprobe::bake::gltf
