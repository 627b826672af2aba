// The voids between a level's inner and outer walls look like rooms, but no light gets in. One probe cannot know that
// without as many rays as tracing it would take. The probes of a space together can, since they share the search.

#include "guard/guard.hpp"
#include "math/disjoint_sets.hpp"
#include "space/light_search.hpp"

namespace libprobe::bake {
namespace {

constexpr int glance_steps = 16;
/// The search finds a hole that is 1 / 50,000 of the space's surface: 4.5 cm square in a room of 100 square metres.
constexpr std::size_t least_space_steps = 1 << 18, steps_per_target = 64;
/// Among so many rays, one may slip between the triangles of a closed wall.
constexpr std::uint32_t stray_lit_walks = 2;
/// Beyond the most, the search would cost about as much as the paths that it saves.
constexpr std::size_t least_site_steps = 128, most_site_steps = 2048;
constexpr std::size_t glances_per_task = 512, searches_per_task = 16;

struct Glance {
    bool lit = false;
    std::array<bool, 3> sees_next{};  ///< The next probe along each axis.
};

/// Sets of lattice probes that see one another, by union-find.
class Spaces {
public:
    Spaces(const Lattice& lattice, std::span<const Glance> glances) : sets_(glances.size()) {
        for (std::uint32_t i = 0; i < glances.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                if (!glances[i].sees_next[axis]) continue;
                const std::uint32_t own = of(i), next = of(i + lattice.strides[axis]);
                sets_.join(std::min(own, next), std::max(own, next));
            }
        }
    }

    /// The first probe of the space.
    std::uint32_t of(std::uint32_t probe) { return sets_.root(probe); }

private:
    DisjointSets sets_;
};

Glance glance_from(const GuardScope& scope, std::span<const Site> sites, std::uint32_t probe) {
    if (sites[probe].kind != SiteKind::traced) return {.lit = true};
    const Vector3 point = to_eigen(sites[probe].position);
    Glance glance{.lit =
                      walks_find_light(scope, point, {.steps = glance_steps, .targets = scope.lamps, .seed = probe})};
    for (int axis = 0; axis < 3; ++axis) {
        LatticeCoordinates at = lattice_coordinates(scope.grid, probe);
        if (++at[axis] == scope.grid.counts[axis]) continue;
        const Site& next = sites[lattice_index(scope.grid, at)];
        glance.sees_next[axis] = next.kind == SiteKind::traced && !scope.blocked(point, to_eigen(next.position));
    }
    return glance;
}

/// The lamps, and a point just off each emitting side of each triangle. Stops once there are more than `limit`.
std::vector<Vec3> light_targets(const GuardScope& scope, std::size_t limit) {
    std::vector<Vec3> targets(scope.lamps.begin(), scope.lamps.end());
    const Scene& scene = scope.geometry.scene();
    for (std::uint32_t instance = 0; instance < scene.instances.size(); ++instance) {
        const Mesh& mesh = scene.meshes[scene.instances[instance].mesh];
        const Material& material = scene.materials[mesh.material];
        if (material.emission == Rgb{}) continue;
        for (std::uint32_t i = 0; i < mesh.triangles.size() && targets.size() <= limit; ++i) {
            const auto [a, b, c] = scope.geometry.corners({instance, i});
            const Vector3 centre = (a + b + c) / 3;
            const float side = scope.geometry.is_mirrored(instance) ? -1 : 1;
            const Vector3 front = (b - a).cross(c - a).normalized() * (side * scope.surface_gap(centre));
            targets.push_back(to_vec3(centre + front));
            if (material.double_sided) targets.push_back(to_vec3(centre - front));
        }
    }
    return targets;
}

}  // namespace

void mark_unlit_sites(const GuardScope& scope, ProbeLayout& layout, Scheduler& scheduler) {
    const auto count = static_cast<std::uint32_t>(scope.grid.size());
    const auto glances = map_items(scheduler, guard_stage, count, glances_per_task, [&](std::size_t i) {
        return glance_from(scope, layout.sites, static_cast<std::uint32_t>(i));
    });
    Spaces spaces(Lattice(scope.grid), glances);
    std::vector<std::uint32_t> dark_sizes(count);  // Of each space; 0 once it is known to be lit.
    for (std::uint32_t i = 0; i < count; ++i) ++dark_sizes[spaces.of(i)];
    for (std::uint32_t i = 0; i < count; ++i) dark_sizes[spaces.of(i)] *= !glances[i].lit;

    const std::vector<Vec3> targets =
        light_targets(scope, std::ranges::max(dark_sizes) * most_site_steps / steps_per_target);
    const std::size_t space_steps = std::max(least_space_steps, steps_per_target * targets.size());
    struct Searcher {
        std::uint32_t probe;
        int steps;
    };
    std::vector<Searcher> searchers;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::size_t size = dark_sizes[spaces.of(i)];
        if (size * most_site_steps < space_steps) continue;
        searchers.push_back({i, static_cast<int>(std::max(least_site_steps, space_steps / size))});
    }
    const auto found = map_items(scheduler, guard_stage, searchers.size(), searches_per_task, [&](std::size_t i) {
        const auto [probe, steps] = searchers[i];
        const LightSearch search{.steps = steps, .targets = targets, .seed = std::uint64_t{count} + probe};
        return std::uint8_t{walks_find_light(scope, to_eigen(layout.sites[probe].position), search)};
    });
    std::vector<std::uint32_t> lit_walks(count);
    for (std::size_t i = 0; i < searchers.size(); ++i) lit_walks[spaces.of(searchers[i].probe)] += found[i];
    for (const Searcher& searcher : searchers) {
        if (lit_walks[spaces.of(searcher.probe)] <= stray_lit_walks)
            layout.sites[searcher.probe].kind = SiteKind::unlit;
    }
}

}  // namespace libprobe::bake
