#pragma once

#include "libprobe/bake/inspect.hpp"
#include "math.hpp"

namespace libprobe::viewer {

/// bake::LevelInspector, in the viewer's own types.
class LevelRays {
public:
    using Hit = bake::LevelInspector::Hit;

    LevelRays(const bake::Scene& scene, const bake::Settings& settings) : inspector_(scene, settings) {
        if (const std::optional<Box> box = inspector_.bounds()) bounds_ = to_eigen(*box);
    }

    /// Empty if there are no triangles.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    [[nodiscard]] std::optional<Hit> first_visible(const Ray& ray) const {
        return inspector_.first_visible(plain(ray));
    }
    [[nodiscard]] std::optional<Hit> first_solid(const Ray& ray) const { return inspector_.first_solid(plain(ray)); }
    [[nodiscard]] float free_distance(const Ray& ray) const { return inspector_.free_distance(plain(ray)); }
    [[nodiscard]] float elbow_room(const Vector3& point) const { return inspector_.elbow_room(to_vec3(point)); }
    [[nodiscard]] std::optional<Vector3> above_floor(const Vector3& point, float height) const {
        const std::optional<Vec3> found = inspector_.above_floor(to_vec3(point), height);
        return found ? std::optional(to_eigen(*found)) : std::nullopt;
    }
    [[nodiscard]] std::vector<Vec3> standing_places(const Bounds& within, std::uint32_t count) const {
        return inspector_.standing_places(to_box(within), count);
    }
    [[nodiscard]] Color direct_light(const Ray& ray, std::uint32_t index) const {
        return to_eigen(inspector_.direct_light(plain(ray), index));
    }

private:
    static bake::LevelInspector::Ray plain(const Ray& ray) {
        return {to_vec3(ray.origin), to_vec3(ray.direction), ray.length};
    }

    bake::LevelInspector inspector_;
    Bounds bounds_;
};

}  // namespace libprobe::viewer
