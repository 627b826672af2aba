#include "guard/reach_fit.hpp"

#include "guard/rule_search.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// How a reach fades across a plane, in units of the scope.
struct Fade {
    float width;
    float behind;  ///< The part of the width that lies behind the plane.
};

/// Nothing passes through a wall, so light may change abruptly there. Where a plane crosses air it must not.
constexpr Fade wall_fade{0.08f, 0.03f}, air_fade{0.32f, 0.12f};
/// The dark inside of a block ends short of its faces, whatever the rounding of the planes.
constexpr Fade block_fade{0.08f, -0.01f};

constexpr int surface_penalty = 6, free_penalty = 16;

struct Clustering {
    float least_cosine, max_distance;  ///< The distance is in cells.
    std::size_t max_planes;
};

/// The first finds flat faces. The second finds the mean plane of a curtain, a vault or a rough wall.
constexpr std::array<Clustering, 2> clusterings{{{0.995f, 0.01f, 20}, {0.6f, 0.25f, 6}}};

void add_surface_planes(const Neighbourhood& around, const Clustering& clustering, float cell,
                        std::vector<CandidatePlane>& planes) {
    struct Cluster {
        CandidatePlane mean;
        Vector3 point_sum = Vector3::Zero(), normal_sum = Vector3::Zero();
        int count = 0;
    };
    std::vector<Cluster> clusters;
    for (const ReachSurface& surface : around.surfaces) {
        auto cluster = std::ranges::find_if(clusters, [&](const Cluster& c) {
            return std::abs(c.mean.normal.dot(surface.normal)) > clustering.least_cosine &&
                   std::abs(c.mean.distance(surface.position)) < clustering.max_distance * cell;
        });
        if (cluster == clusters.end()) cluster = clusters.insert(cluster, Cluster{{surface.position, surface.normal}});
        cluster->point_sum += surface.position;
        cluster->normal_sum += surface.normal * std::copysign(1.0f, cluster->mean.normal.dot(surface.normal));
        cluster->mean = {cluster->point_sum / ++cluster->count, cluster->normal_sum.normalized(), surface_penalty};
    }
    std::ranges::stable_sort(clusters, std::greater{}, &Cluster::count);
    clusters.resize(std::min(clusters.size(), clustering.max_planes));
    for (const Cluster& cluster : clusters) planes.push_back(cluster.mean);
}

/// Planes that pass the probe by, for the shadow of an edge that has no face of its own, as a thin wall's door has.
/// They fade just outside the cells that they leave lit.
void add_free_planes(const GuardScope& scope, std::vector<CandidatePlane>& planes) {
    const float offset = (air_fade.width - air_fade.behind) * scope.unit * 1.1f;
    for (int i = 0; i < 27; ++i) {
        const Eigen::Vector3i steps(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        if (steps.isZero() || steps.cwiseAbs().sum() == 3) continue;
        const Vector3 normal = steps.cast<float>().normalized();
        planes.push_back({normal * offset, normal, free_penalty});
    }
}

/// Whether the plane bounds the lit region anywhere that no surface lies on it.
bool crosses_air(const GuardScope& scope, const Neighbourhood& around, std::span<const Rule> rules,
                 const CandidatePlane& plane) {
    const Vector3 step = plane.normal * (0.01f * scope.unit), span = plane.normal * (wall_fade.width * scope.unit);
    const float near = 0.17f * plane.normal.cwiseAbs().dot(scope.cell);
    return std::ranges::any_of(around.samples, [&](const ReachSample& sample) {
        const float distance = plane.distance(sample.position);
        if (sample.buried || std::abs(distance) > near) return false;
        const Vector3 foot = sample.position - plane.normal * distance, at = around.origin + foot;
        return around.bounds.exteriorDistance(foot) < 0.01f * scope.unit &&
               rules_light(rules, foot + step) != rules_light(rules, foot - step) &&
               !scope.blocked(at - span, at + span) && !scope.blocked(around.origin + sample.position, at);
    });
}

/// The plane whose value times the sharpness runs from -1/2 to 1/2 across the fade.
ReachPlane quantize_plane(const GuardScope& scope, const CandidatePlane& plane, const Fade& fade) {
    const float per_metre = 1 / (fade.width * scope.unit * reach_sharpness(scope));
    const Vector3 exact = plane.normal.cwiseProduct(scope.cell) * per_metre;
    const float largest = exact.cwiseAbs().maxCoeff();

    // A slightly different length often rounds to a far better direction.
    Vector3 normal = Vector3::Zero();
    float scale = 1, least_error = infinity;
    const int longest = std::min(static_cast<int>(std::ceil(largest)), ReachPlane::max_normal);
    for (int length = longest; length > 0 && length + 1 > 0.9f * largest; --length) {
        const Vector3 scaled = exact * (length / largest), rounded = scaled.array().round();
        if (const float error = (rounded - scaled).norm() / length; error < least_error - 1e-3f) {
            least_error = error;
            normal = rounded;
            scale = length / largest;
        }
    }
    // Rounding turns the plane about its own point, which is the middle of the surface.
    float offset = -per_metre * scale * plane.normal.dot(plane.point);
    for (int axis = 0; axis < 3; ++axis) {
        if (scope.cell[axis] > 0) offset += (exact[axis] * scale - normal[axis]) * plane.point[axis] / scope.cell[axis];
    }
    offset += per_metre * scale * fade.behind * scope.unit - 0.5f / reach_sharpness(scope);
    const float steps =
        std::clamp<float>(offset * ReachPlane::offset_steps, -ReachPlane::max_offset, ReachPlane::max_offset);
    return {{static_cast<int>(normal.x()), static_cast<int>(normal.y()), static_cast<int>(normal.z())},
            static_cast<int>(std::lround(steps))};
}

/// A rule that darkens is a minimum of depths and one that lights is a maximum, which is the minimum of their
/// negatives. So the depth is kept negated for as long as rules light, from the last rule to the first.
Reach encode_rules(const GuardScope& scope, const Neighbourhood& around, std::span<const Rule> rules,
                   bool is_in_block) {
    Reach reach = Reach::everywhere();
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const CandidatePlane& source = rules[i].plane;
        const Fade& fade = is_in_block ? block_fade : crosses_air(scope, around, rules, source) ? air_fade : wall_fade;
        ReachPlane plane = quantize_plane(scope, source, fade);
        const auto negated = [&](std::size_t rule) { return rules[rule].lights; };
        if (negated(i)) plane = {{-plane.normal[0], -plane.normal[1], -plane.normal[2]}, -plane.offset};
        plane.negate = negated(i) != (i > 0 && negated(i - 1));
        reach.planes[max_rules - 1 - i] = plane.pack();
    }
    return reach;
}

/// Whether the rules let a probe weigh enough to show, anywhere behind a closed wall.
bool spills(const Neighbourhood& around, std::span<const Rule> rules) {
    constexpr float least_visible_share = 0.01f;
    return std::ranges::any_of(around.samples, [&](const ReachSample& sample) {
        return sample.sealed_share > least_visible_share && rules_light(rules, sample.position);
    });
}

}  // namespace

float reach_sharpness(const GuardScope& scope) {
    return std::max(scope.cell.maxCoeff(), scope.unit) / (ReachPlane::max_normal * wall_fade.width * scope.unit);
}

Reach fit_reach(const GuardScope& scope, const Displacement& place) {
    const Vector3 site = to_eigen(place.position(scope.grid));
    const Neighbourhood around = examine_neighbourhood(scope, place.probe, site);
    if (std::ranges::none_of(around.samples, [](const ReachSample& sample) { return sample.weight < 0; })) {
        return Reach::everywhere();
    }
    std::vector<CandidatePlane> planes;
    for (const Clustering& clustering : clusterings)
        add_surface_planes(around, clustering, scope.cell.maxCoeff(), planes);
    add_free_planes(scope, planes);
    const std::vector<Rule> rules = search_rules(around.samples, planes);
    // The outside of a block matters more than the chance that it is a room. So a probe is dropped if the
    // block has more sides within its cells than a reach has planes.
    const bool is_in_block = Survey(scope, site).may_be_buried();
    return is_in_block && spills(around, rules) ? Reach::nowhere() : encode_rules(scope, around, rules, is_in_block);
}

}  // namespace libprobe::bake
