#include "gltf/stand_ins.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <set>

#include "io/pattern.hpp"
#include "scene/instances.hpp"

namespace libprobe::bake::gltf {
namespace {

/// By the habits of Unreal and Godot, whose importers draw no such mesh. Godot's plain -col is drawn too.
bool names_hidden_shape(const std::string& name) {
    const std::vector<std::string> words = words_of_name(name);
    return (words.size() > 1 && is_any_of(words[0], {"ucx", "ubx", "usp", "ucp", "mcdcx"})) ||
           std::ranges::any_of(words, [](const std::string& word) {
               return is_any_of(word, {"colonly", "convcolonly", "occonly", "navmesh"});
           });
}

/// As is usual with Unity, where the name is only a habit. A tag in brackets says that a mesh also collides, and "col"
/// may be a column.
bool names_collider(const std::string& name) {
    const std::vector<std::string> words = words_of_name(name.substr(0, name.find('[')));
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0 && is_any_of(words[i - 1], {"no", "non", "with", "without"})) continue;
        if (is_any_of(words[i], {"collider", "colliders", "collision", "collisions", "collisionmesh"})) return true;
    }
    return false;
}

/// Nobody paints what is not drawn.
bool is_painted(const Document& document, int node) {
    return std::ranges::any_of(
        document.model().meshes[document.model().nodes[node].mesh].primitives,
        [&](const tinygltf::Primitive& primitive) {
            const auto model = primitive.material < 0
                                   ? std::nullopt
                                   : document.json("materials", primitive.material).find("pbrMetallicRoughness");
            return model && model->find("baseColorTexture");
        });
}

/// "Rock_LOD1.003" is level 1 of "rock 003 ". A name with no level has -1.
std::pair<std::string, int> split_level_of_detail(const std::string& name) {
    const std::vector<std::string> words = words_of_name(name);
    std::string stem;
    int level = -1;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (level < 0 && words[i] == "lod" && i + 1 < words.size() && words[i + 1][0] <= '9') {
            const std::string& digits = words[++i];
            std::from_chars(digits.data(), digits.data() + digits.size(), level);
        } else {
            stem += words[i] + ' ';
        }
    }
    return {stem, level};
}

/// For each node, around its instances and those below it.
std::vector<Bounds> bounds_of_nodes(const Scene& scene, const Hierarchy& hierarchy) {
    const std::vector<Bounds> instances = instance_bounds(scene);
    std::vector<Bounds> nodes(hierarchy.parents.size());
    for (std::size_t i = 0; i < instances.size(); ++i) {
        for (auto node = static_cast<int>(scene.instances[i].origin.value().node); node >= 0;
             node = hierarchy.parents[node])
            nodes[node].extend(instances[i]);
    }
    return nodes;
}

/// Whether each holds the other's middle, give or take a tenth of their size: a flat one has no inside.
bool share_a_place(const Bounds& a, const Bounds& b) {
    const float slack = std::max(a.diagonal().norm(), b.diagonal().norm()) / 10;
    return a.exteriorDistance(b.center()) <= slack && b.exteriorDistance(a.center()) <= slack;
}

/// Siblings whose names differ only in their level, or a mesh and such children, if they stand in one place.
std::vector<std::vector<int>> named_families(const tinygltf::Model& model, const Hierarchy& hierarchy,
                                             const Scene& scene) {
    const std::vector<Bounds> bounds = bounds_of_nodes(scene, hierarchy);
    std::map<std::pair<int, std::string>, std::multimap<int, int>> by_stem;
    for (int node = 0; node < std::ssize(bounds); ++node) {
        if (bounds[node].isEmpty()) continue;
        const auto [stem, level] = split_level_of_detail(model.nodes[node].name);
        by_stem[{hierarchy.parents[node], stem}].emplace(level, node);
    }
    std::vector<std::vector<int>> families;
    for (auto& [key, levels] : by_stem) {
        const auto& [parent, stem] = key;
        if (parent >= 0 && model.nodes[parent].mesh >= 0 && levels.begin()->first > 0) {
            const auto [parents_stem, level] = split_level_of_detail(model.nodes[parent].name);
            if (parents_stem == stem && level <= 0) levels.emplace(level, parent);
        }
        // Copies of one thing may have one name, and then each has its coarser levels where it stands.
        const auto coarser = levels.upper_bound(levels.begin()->first);
        for (auto finest = levels.begin(); finest != coarser; ++finest) {
            std::vector<int> family{finest->second};
            for (auto other = coarser; other != levels.end(); ++other) {
                if (share_a_place(bounds[finest->second], bounds[other->second])) family.push_back(other->second);
            }
            if (family.size() > 1) families.push_back(std::move(family));
        }
    }
    return families;
}

}  // namespace

void leave_out_collision_meshes(const Document& document, const Hierarchy& hierarchy, const std::vector<bool>& is_kept,
                                std::vector<MeshNode>& nodes, Scene& scene) {
    const tinygltf::Model& model = document.model();
    std::vector<std::size_t> meshes_below(model.nodes.size());
    for (const MeshNode& placed : nodes) {
        for (int node = placed.node; node >= 0; node = hierarchy.parents[node]) ++meshes_below[node];
    }
    const auto collider_of = [&](const MeshNode& placed) {
        // What holds all of a level may be called anything.
        for (int node = placed.node; node >= 0 && !is_kept[placed.node] && meshes_below[node] < nodes.size();
             node = hierarchy.parents[node]) {
            const std::string& name = model.nodes[node].name;
            if (names_hidden_shape(name) || (names_collider(name) && !is_painted(document, placed.node))) return node;
        }
        return -1;
    };
    if (std::ranges::all_of(nodes, [&](const MeshNode& placed) { return collider_of(placed) >= 0; })) return;
    std::set<int> colliders;
    std::erase_if(nodes, [&](const MeshNode& placed) { return *colliders.insert(collider_of(placed)).first >= 0; });
    colliders.erase(-1);
    for (const int node : colliders) {
        scene.defaults.push_back({"collision-mesh", document.node_subject(node),
                                  document.node_label(node) + " is named like a collision mesh, and is left out."});
    }
}

void mark_levels_of_detail(const Document& document, const Hierarchy& hierarchy, const std::vector<bool>& is_kept,
                           std::vector<std::vector<int>> listed, Scene& scene) {
    std::ranges::move(named_families(document.model(), hierarchy, scene), std::back_inserter(listed));
    struct Rank {
        std::uint32_t level, finest;
    };
    std::map<int, Rank> ranks;
    for (std::vector<int>& family : listed) {
        family.erase(
            std::remove_if(family.begin() + 1, family.end(),
                           [&](int node) { return is_kept[node] || node == family[0] || ranks.contains(node); }),
            family.end());
        if (family.size() < 2 || ranks.contains(family[0])) continue;
        for (std::uint32_t level = 0; level < family.size(); ++level)
            ranks.emplace(family[level], Rank{level, static_cast<std::uint32_t>(family[0])});
        scene.defaults.push_back({"level-of-detail", document.node_subject(family[0]),
                                  fmt::format("{} casts the shadow of its {} levels of detail.",
                                              document.node_label(family[0]), family.size())});
    }
    for (Instance& instance : scene.instances) {
        // The nearest ancestor that is coarser, or else the nearest that is in a family at all.
        for (auto node = static_cast<int>(instance.origin.value().node); node >= 0 && instance.lod == 0;
             node = hierarchy.parents[node]) {
            const auto rank = ranks.find(node);
            if (rank == ranks.end() || (instance.lod_group && rank->second.level == 0)) continue;
            instance.lod = rank->second.level;
            instance.lod_group = rank->second.finest;
        }
        instance.casts_shadow &= instance.lod == 0;
    }
}

}  // namespace libprobe::bake::gltf
