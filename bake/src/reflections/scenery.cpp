#include "reflections/scenery.hpp"

#include "scene/instances.hpp"
#include "space/backdrop.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {

Scenery::Scenery(const Geometry& geometry)
    : geometry_(geometry), is_backdrop_(geometry.scene().instances.size()), open_air_(geometry.bounds()) {
    const std::vector<Bounds> bounds = instance_bounds(geometry.scene());
    const std::vector<std::uint32_t> backdrop = find_backdrop(geometry, bounds, [&](std::uint32_t instance) {
        return geometry.material(instance).emission != Rgb{} ? least_glowing_gap : least_dark_gap;
    });
    for (const std::uint32_t instance : backdrop) is_backdrop_[instance] = true;
    for (std::size_t i = 0; i < bounds.size(); ++i) {
        if (!is_backdrop_[i]) bounds_.extend(bounds[i]);
    }
    if (!backdrop.empty() || open_air_.isEmpty()) return;
    const float size = open_air_.diagonal().norm();
    open_air_ = {open_air_.min() - Vector3::Constant(size / 10),
                 open_air_.max() + Vector3(size / 10, size / 2, size / 10)};
}

std::optional<Hit> Scenery::intersect(const Ray& ray) const {
    std::optional<Hit> hit = geometry_.intersect(ray, Surfaces::solid);
    if (!hit || !is_backdrop_[hit->id.instance]) return hit;
    constexpr float step = 1;  // Metres.
    const bool is_ground = ray.direction.y() < 0 && is_level_surface(hit->normal) &&
                           ray.origin.y() + ray.direction.y() * hit->distance > bounds_.min().y() - step;
    return is_ground ? hit : std::nullopt;
}

}  // namespace libprobe::bake
