#include "guard/glare.hpp"

#include <map>

#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

/// The emitters near `point` that are small beside `distance`. A large one is no brighter from near than from afar.
void add_small_emitters(const GuardScope& scope, const Vector3& point, float distance, std::vector<Vector3>& sources) {
    struct Emitter {
        Vector3 weighted_centre = Vector3::Zero();  ///< From `point`.
        float area = 0;
    };
    std::map<std::uint32_t, Emitter> emitters;
    const Vector3 half = Vector3::Constant(distance);
    scope.geometry.for_each_triangle({point - half, point + half}, Surfaces::shown, [&](TriangleId id) {
        if (scope.geometry.material(id.instance).emission == Rgb{}) return;
        const auto corners = scope.geometry.corners(id);
        const float area = area_vector(scope.geometry, id.instance, corners).norm();
        Emitter& emitter = emitters[id.instance];
        emitter.weighted_centre += area * ((corners[0] + corners[1] + corners[2]) / 3 - point);
        emitter.area += area;
    });
    constexpr float largest_area = 2;  // In squares of the distance.
    for (const auto& [instance, emitter] : emitters) {
        if (!(emitter.area > 0) || emitter.area > largest_area * distance * distance) continue;
        const Vector3 offset = emitter.weighted_centre / emitter.area;
        // The way to its middle ends at its own surface.
        const float open = std::max(0.0f, 0.98f - std::sqrt(emitter.area) / 2 / offset.norm());
        if (offset.norm() < distance && !scope.blocked(point, point + open * offset))
            sources.emplace_back(point + offset);
    }
}

}  // namespace

float glare_distance(const GuardScope& scope) {
    const float cell = (scope.cell.array() > 0).select(scope.cell, infinity).minCoeff();
    return cell < infinity ? 0.4f * cell : 0;
}

std::vector<Vector3> find_glare(const GuardScope& scope, const Vector3& point, float distance) {
    std::vector<Vector3> sources;
    if (!(distance > 0)) return sources;
    const std::span<const Vec3> lamps = scope.baked_lamps;
    for (auto lamp = std::ranges::lower_bound(lamps, point.x() - distance, {}, &Vec3::x);
         lamp != lamps.end() && lamp->x < point.x() + distance; ++lamp) {
        if ((to_eigen(*lamp) - point).norm() < distance && !scope.blocked(point, to_eigen(*lamp)))
            sources.push_back(to_eigen(*lamp));
    }
    if (scope.has_emitters) add_small_emitters(scope, point, distance, sources);
    return sources;
}

}  // namespace libprobe::bake
