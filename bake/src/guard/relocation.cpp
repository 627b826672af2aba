#include "guard/relocation.hpp"

#include <vector>

#include "guard/glare.hpp"

namespace libprobe::bake {
namespace {

// In units of the scope. A probe nearer to a surface than the first is moved to the second.
constexpr float least_clearance = 0.04f, moved_clearance = 0.1f;
constexpr float max_move_cells = 0.67f;
/// A place that sees fewer back faces than this is plainly in front of the surfaces around it.
constexpr float few_back_faces = 0.2f;
constexpr std::size_t max_exits = 4;

/// A lattice point often lies exactly on a floor or in a corner, where rays cannot tell one side from the other.
/// This is a hair's breadth from it, toward the middle of the grid.
Vector3 beside_lattice_point(const GuardScope& scope, std::uint32_t probe) {
    const LatticeCoordinates at = lattice_coordinates(scope.grid, probe);
    Vector3 point = to_eigen(scope.grid.position(probe));
    const float gap = scope.surface_gap(point);
    for (int axis = 0; axis < 3; ++axis) {
        point[axis] += gap * (2 + 0.37f * axis) * (2 * at[axis] < scope.grid.counts[axis] ? 1 : -1);
    }
    return point;
}

/// The point pushed away from each near surface in turn.
Vector3 backed_off(const GuardScope& scope, const Survey& survey) {
    const float clearance = moved_clearance * scope.unit;
    Vector3 push = Vector3::Zero();
    for (const Survey::Sight& sight : survey.sights()) {
        if (sight.distance > 2 * clearance) continue;
        const float height = (push - sight.direction * sight.distance).dot(sight.normal);
        push += sight.normal * std::max(0.0f, clearance - height);
    }
    return survey.point() + push;
}

std::optional<Displacement> displacement_to(const GuardScope& scope, std::uint32_t probe, const Vector3& point,
                                            float max_cells) {
    const Vector3 metres = point - to_eigen(scope.grid.position(probe));
    const Vector3 steps = metres.cwiseQuotient(to_eigen(Displacement::step_size(scope.grid)));
    if (!(steps.cwiseAbs().maxCoeff() <= max_cells * Displacement::steps_per_cell)) return {};
    Displacement result{.probe = probe};
    for (int axis = 0; axis < 3; ++axis) {
        // Rounded up, since in a coarse grid a whole move off a surface is less than a step.
        const bool moves = std::abs(metres[axis]) > least_clearance / 2 * scope.unit;
        result.steps[axis] =
            static_cast<std::int8_t>(moves ? std::copysign(std::ceil(std::abs(steps[axis])), steps[axis]) : 0);
    }
    return result;
}

/// Points just beyond the nearest surfaces, one for each way that they face.
std::vector<Vector3> exits_from(const GuardScope& scope, const Survey& survey) {
    auto sights = survey.sights();
    std::ranges::sort(sights, {}, &Survey::Sight::distance);
    std::vector<Vector3> exits, normals;
    const float range = max_move_cells * std::max(scope.cell.norm(), scope.unit);
    for (const Survey::Sight& sight : sights) {
        if (sight.distance > range || exits.size() == max_exits) break;
        if (std::ranges::any_of(normals, [&](const Vector3& n) { return n.dot(sight.normal) > 0.9f; })) continue;
        normals.push_back(sight.normal);
        // Straight through the surface's plane if the surface goes that far, else where the ray met it.
        const Vector3 beyond = -sight.normal * moved_clearance * scope.unit;
        const Vector3 straight = survey.point() + sight.normal * (sight.normal.dot(sight.direction) * sight.distance);
        const bool crosses = scope.blocked(survey.point(), straight + beyond);
        exits.emplace_back((crosses ? straight : survey.point() + sight.direction * sight.distance) + beyond);
    }
    return exits;
}

/// Light from beyond the grid's faces is of no use to a query, which clamps to them.
bool within_grid(const GuardScope& scope, const ProbePlace& place) {
    const LatticeCoordinates at = lattice_coordinates(scope.grid, place.displacement.probe);
    for (int axis = 0; axis < 3; ++axis) {
        const float metres = place.displacement.steps[axis] * Displacement::step_size(scope.grid)[axis];
        const bool outward = metres < 0 ? at[axis] == 0 : at[axis] + 1 == scope.grid.counts[axis];
        if (outward && scope.cell[axis] > 0 && std::abs(metres) > least_clearance * scope.unit) return false;
    }
    return true;
}

ProbePlace clear_of_surfaces(const GuardScope& scope, std::uint32_t probe) {
    const Survey survey(scope, beside_lattice_point(scope, probe));
    const bool clear = survey.clearance() >= least_clearance * scope.unit;
    const ProbePlace nowhere{.displacement{.probe = probe}, .buried = true};
    const ProbePlace own_side = clear ? ProbePlace{nowhere.displacement, scope.is_buried(survey)}
                                      : settle_probe(scope, probe, survey.point(), max_move_cells).value_or(nowhere);
    // On the back of a surface, or outside the level, a probe is of more use on the other side.
    const bool behind = survey.back_faces() > few_back_faces && (!clear || survey.behind_scenery());
    if (!own_side.buried && !behind) return own_side;

    for (const Vector3& exit : exits_from(scope, survey)) {
        const auto place = settle_probe(scope, probe, exit, max_move_cells);
        if (!place || place->buried || !within_grid(scope, *place)) continue;
        if (own_side.buried || place->back_faces < few_back_faces) return *place;
    }
    return own_side.buried ? nowhere : own_side;
}

}  // namespace

ProbePlace clear_of_glare(const GuardScope& scope, const ProbePlace& place) {
    if (place.buried) return place;
    const Vector3 point = to_eigen(place.displacement.position(scope.grid));
    const float distance = glare_distance(scope), enough = 0.8f * distance;
    const std::vector<Vector3> sources = find_glare(scope, point, enough);
    if (sources.empty()) return place;

    // Of the 26 ways from the source, the nearest to the probe's own comes first.
    const Vector3 source = std::ranges::min(sources, {}, [&](const Vector3& s) { return (s - point).squaredNorm(); });
    std::vector<Vector3> targets;
    for (int i = 0; i < 27; ++i) {
        const Vector3 way = Eigen::Vector3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1).cast<float>();
        if (way.isZero() || (way.array() != 0 && scope.cell.array() == 0).any()) continue;
        targets.emplace_back((scope.cell.array() > 0).select(source + way.normalized() * distance, point));
    }
    std::ranges::stable_sort(targets, {}, [&](const Vector3& target) { return (target - point).squaredNorm(); });
    for (const Vector3& target : targets) {
        if (scope.blocked(point, target)) continue;
        const auto moved = settle_probe(scope, place.displacement.probe, target, max_move_cells);
        if (moved && !moved->buried && within_grid(scope, *moved) &&
            find_glare(scope, to_eigen(moved->displacement.position(scope.grid)), enough).empty())
            return *moved;
    }
    return place;
}

std::optional<ProbePlace> settle_probe(const GuardScope& scope, std::uint32_t probe, const Vector3& point,
                                       float max_cells) {
    Vector3 wanted = point;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const auto displacement = displacement_to(scope, probe, wanted, max_cells);
        if (!displacement) break;
        const Survey survey(scope, wanted);
        if (survey.clearance() >= least_clearance * scope.unit) {
            if (scope.blocked(point, to_eigen(displacement->position(scope.grid)))) break;
            return ProbePlace{*displacement, scope.is_buried(survey), survey.back_faces()};
        }
        wanted = backed_off(scope, survey);
    }
    return {};
}

ProbePlace place_probe(const GuardScope& scope, std::uint32_t probe) {
    return clear_of_glare(scope, clear_of_surfaces(scope, probe));
}

}  // namespace libprobe::bake
