// A corridor narrower than the spacing, or the corner of a room that pokes into a cell, may hold no lattice probe.

#include "guard/guard.hpp"
#include "guard/reach_fit.hpp"
#include "guard/relocation.hpp"

namespace libprobe::bake {
namespace {

constexpr int orphan_steps = 5, max_orphan_tries = 8;
/// A point whose corners weigh less than this in all is an orphan.
constexpr float orphan_weight = 0.06f;
/// In units of the scope. Nothing that needs light fits in a narrower gap.
constexpr float least_gap = 0.25f;
constexpr float max_extra_cells = 0.75f;

/// The reaches of a probe and its 26 neighbours.
class NearReaches {
public:
    NearReaches(const GuardScope& scope, std::span<const GuardedProbe> lattice, std::uint32_t probe)
        : sharpness_(reach_sharpness(scope)) {
        const LatticeCoordinates centre = lattice_coordinates(scope.grid, probe);
        for (int i = 0; i < 27; ++i) {
            const std::array<int, 3> side{i % 3, i / 3 % 3, i / 9};
            LatticeCoordinates at{};
            for (int axis = 0; axis < 3; ++axis) {
                at[axis] = std::clamp(centre[axis] + side[axis], 1u, scope.grid.counts[axis]) - 1;
            }
            probes_[i] = &lattice[lattice_index(scope.grid, at)];
        }
    }

    /// The total weight of the corners at `u` cells from the middle probe, or any value over `enough`.
    [[nodiscard]] float weight(const Vector3& u, float enough) const {
        float total = 0;
        for (unsigned k = 0; k < 8 && total <= enough; ++k) {
            Vec3 from_corner;
            float trilinear = 1;
            int index = 0;
            for (int axis = 2; axis >= 0; --axis) {
                const int side = k >> axis & 1 ? (u[axis] < 0 ? -1 : 1) : 0;
                from_corner[axis] = u[axis] - side;
                trilinear *= 1 - std::abs(from_corner[axis]);
                index = 3 * index + side + 1;
            }
            if (probes_[index]->kind != SiteKind::buried) {
                total += trilinear * probes_[index]->reach.at(from_corner, sharpness_);
            }
        }
        return total;
    }

private:
    float sharpness_;
    std::array<const GuardedProbe*, 27> probes_{};
};

/// In cells from the lattice point.
std::vector<Vector3> find_orphans(const GuardScope& scope, std::span<const GuardedProbe> lattice, std::uint32_t probe) {
    const LatticeCoordinates at = lattice_coordinates(scope.grid, probe);
    std::array<std::vector<float>, 3> offsets;
    for (int axis = 0; axis < 3; ++axis) {
        const bool last = at[axis] + 1 == scope.grid.counts[axis];
        for (int step = -orphan_steps / 2; step <= orphan_steps / 2; ++step) {
            const bool outside = step < 0 ? at[axis] == 0 : step > 0 && last;
            if (!outside) offsets[axis].push_back(static_cast<float>(step) / orphan_steps + (last ? -0.017f : 0.017f));
        }
        if (scope.cell[axis] == 0) offsets[axis].assign(1, 0);
    }
    const NearReaches near(scope, lattice, probe);
    std::vector<Vector3> orphans;
    for (const float z : offsets[2]) {
        for (const float y : offsets[1]) {
            for (const float x : offsets[0]) {
                if (near.weight({x, y, z}, orphan_weight) < orphan_weight) orphans.emplace_back(x, y, z);
            }
        }
    }
    return orphans;
}

Vector3 most_central(std::span<const Vector3> points) {
    Vector3 mean = Vector3::Zero();
    for (const Vector3& point : points) mean += point / static_cast<float>(points.size());
    return std::ranges::min(points, {}, [&](const Vector3& point) { return (point - mean).squaredNorm(); });
}

}  // namespace

GuardedExtras find_extra_probes(const GuardScope& scope, std::span<const GuardedProbe> lattice, std::uint32_t probe) {
    GuardedExtras extras;
    // The probe itself weighs at least 1/8 within half a cell.
    if (lattice[probe].clipped_cells == 0) return extras;
    std::vector<Vector3> orphans = find_orphans(scope, lattice, probe);
    const Vector3 origin = to_eigen(scope.grid.position(probe));
    const auto world = [&](const Vector3& u) -> Vector3 { return origin + u.cwiseProduct(scope.cell); };

    for (int tries = 0; tries < max_orphan_tries && !orphans.empty() && extras.count < extras.probes.size(); ++tries) {
        // The orphans that one of them sees share its space.
        const Vector3 seed = world(most_central(orphans));
        const auto group = std::stable_partition(orphans.begin(), orphans.end(),
                                                 [&](const Vector3& u) { return scope.blocked(seed, world(u)); });
        const Vector3 middle = world(most_central({group, orphans.end()}));
        orphans.erase(group, orphans.end());

        auto place = settle_probe(scope, probe, middle, max_extra_cells);
        if (!place || place->buried) continue;
        place = clear_of_glare(scope, *place);
        if (Survey(scope, to_eigen(place->displacement.position(scope.grid))).chord(0.25f) < least_gap * scope.unit) {
            continue;
        }
        const Reach reach = fit_reach(scope, place->displacement);
        if (reach == Reach::nowhere()) continue;
        extras.probes[extras.count++] = {reach, place->displacement.steps};
        std::erase_if(orphans, [&](const Vector3& u) { return reach.at(to_vec3(u), reach_sharpness(scope)) > 0.25f; });
    }
    return extras;
}

}  // namespace libprobe::bake
