// Artists put a lamp inside the model of its bulb, and an engine lets it shine through. A bulb is known by what it
// does: it is small, and stops all of a lamp's rays. It may be one part of a mesh that holds a whole street.

#include <map>

#include "defaults/draft_level.hpp"
#include "diagnosis/examination.hpp"
#include "math/disjoint_sets.hpp"
#include "math/sampling.hpp"
#include "unwrap/topology.hpp"

namespace libprobe::bake {
namespace {

/// A bulb, in a globe, in a lantern.
constexpr int most_covers = 3;

/// The sets of a mesh's triangles that hang together.
struct MeshIslands {
    explicit MeshIslands(const Mesh& mesh) {
        const std::vector<std::uint32_t> welded = weld_vertices(mesh.positions);
        DisjointSets sets(welded.size());
        for (const auto& [a, b, c] : mesh.triangles) sets.join(welded[a], welded[b]), sets.join(welded[a], welded[c]);
        for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
            roots.push_back(sets.root(welded[mesh.triangles[i][0]]));
            Island& island = by_root[roots.back()];
            island.triangles.push_back(i);
            for (const std::uint32_t corner : mesh.triangles[i]) island.box.extend(to_eigen(mesh.positions[corner]));
        }
    }

    struct Island {
        std::vector<std::uint32_t> triangles;
        Bounds box;
    };
    std::vector<std::uint32_t> roots;  ///< For each triangle.
    std::map<std::uint32_t, Island> by_root;
};

class BulbSearch {
public:
    explicit BulbSearch(DraftLevel& level) : level_(level), reach_(fixture_reach_in(level.geometry.bounds())) {}

    [[nodiscard]] float reach() const { return reach_; }

    /// `filament` is the instance that emits, if the lamp is one.
    void uncover(const Vector3& lamp, std::optional<std::uint32_t> filament = {}) {
        for (int cover = 0; cover < most_covers; ++cover) {
            const std::vector<Hit> hits = enclosure(lamp, filament);
            std::set<std::pair<std::uint32_t, const MeshIslands::Island*>> around;
            for (const Hit& hit : hits) around.emplace(hit.id.instance, &island_of(hit.id));
            bool has_cleared = false;
            for (const auto& [instance, island] : around) {
                const Affine to_world = to_eigen(level_.scene.instances[instance].transform);
                const Vector3 size = island->box.sizes().cwiseProduct(to_world.linear().colwise().norm().transpose());
                if (size.maxCoeff() < 1.25f * reach_) {
                    has_cleared |= clear(instance, *island, lamp, infinity);
                } else if (around.size() == 1) {
                    // The head of a lamp post, which is one surface with the post.
                    constexpr float corners = 1.25f;  // That no ray has met.
                    has_cleared |=
                        clear(instance, *island, lamp, corners * std::ranges::max(hits, {}, &Hit::distance).distance);
                }
            }
            if (!has_cleared) return;
        }
    }

private:
    /// What stops the rays of a lamp. Nothing, if more of them get out than a crack would let.
    [[nodiscard]] std::vector<Hit> enclosure(const Vector3& lamp, std::optional<std::uint32_t> filament) const {
        constexpr std::uint32_t rays = 128, most_escapes = 3;
        std::vector<Hit> hits;
        for (std::uint32_t i = 0; i < rays; ++i) {
            if (const auto hit = blocker({lamp, sample_sphere(Sampler(0, i).next_2d()), reach_}, filament))
                hits.push_back(*hit);
            if (i + 1 > hits.size() + most_escapes) return {};
        }
        return hits;
    }

    [[nodiscard]] std::optional<Hit> blocker(const Ray& ray, std::optional<std::uint32_t> filament) const {
        constexpr int most_passed = 16;
        float start = 0;
        for (int passed = 0; passed < most_passed && start < ray.length; ++passed) {
            auto hit = level_.geometry.intersect(
                {ray.origin + start * ray.direction, ray.direction, ray.length - start}, Surfaces::all_but_glass);
            if (!hit || level_.geometry.material(hit->id.instance).diffuse_transmission > 0) break;
            hit->distance += start;
            if (hit->id.instance != filament && level_.blocking(hit->id) != Blocking::never) return hit;
            start = hit->distance + 4 * level_.geometry.triangle(hit->id).tolerance;
        }
        return std::nullopt;
    }

    const MeshIslands::Island& island_of(TriangleId id) {
        const std::uint32_t mesh = level_.scene.instances[id.instance].mesh;
        const MeshIslands& islands = islands_.try_emplace(mesh, level_.scene.meshes[mesh]).first->second;
        return islands.by_root.at(islands.roots[id.triangle]);
    }

    /// Those of its triangles that lie wholly within `radius` of the lamp. Returns whether there were any.
    bool clear(std::uint32_t instance, const MeshIslands::Island& island, const Vector3& lamp, float radius) {
        if (!level_.is_open_to_rules(instance)) return false;
        bool has_cleared = false;
        for (const std::uint32_t triangle : island.triangles) {
            const auto is_near = [&](const Vector3& corner) { return (corner - lamp).norm() < radius; };
            if (!std::ranges::all_of(level_.geometry.corners({instance, triangle}), is_near)) continue;
            level_.set_blocking({instance, triangle}, Blocking::never);
            has_cleared = true;
        }
        if (has_cleared)
            level_.note("bulb", instance,
                        "casts no shadow where it closes round the lamp at " + point_text(lamp) + '.');
        return has_cleared;
    }

    DraftLevel& level_;
    float reach_;
    std::map<std::uint32_t, MeshIslands> islands_;  ///< By mesh.
};

}  // namespace

void clear_bulbs(DraftLevel& level) {
    BulbSearch search(level);
    const auto uncover = [&](std::span<const Light> lights) {
        for (const Light& light : lights) {
            if (light.type != LightType::directional) search.uncover(to_eigen(light.position));
        }
    };
    uncover(level.scene.lights);
    uncover(level.settings.lights);
    for (const LightGroup& group : level.settings.light_groups) uncover(group.lights);
    for (std::uint32_t i = 0; i < level.bounds.size(); ++i) {
        // In an unlit level everything emits, and nothing is a lamp.
        if (!level.geometry.emissive_parts(i).parts.empty() && !level.geometry.material(i).is_unlit &&
            level.bounds[i].diagonal().norm() < search.reach())
            search.uncover(level.bounds[i].center(), i);
    }
}

}  // namespace libprobe::bake
