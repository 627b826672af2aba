#include "reflections/scenery.hpp"

#include <numeric>

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

/// A sky box may come as a mesh for each face, under a dome of clouds.
constexpr std::size_t most_backdrop_parts = 16;
/// Metres from the top of all else to that of a backdrop. One that does not glow may be a hangar, up to this height.
constexpr float least_glowing_gap = 6, least_dark_gap = 25;

std::vector<Bounds> bounds_of_instances(const Scene& scene) {
    std::vector<Bounds> meshes(scene.meshes.size()), instances(scene.instances.size());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (scene.meshes[i].triangles.empty()) continue;
        for (const Vec3& position : scene.meshes[i].positions) meshes[i].extend(to_eigen(position));
    }
    for (std::size_t i = 0; i < instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (!meshes[instance.mesh].isEmpty())
            instances[i] = meshes[instance.mesh].transformed(to_eigen(instance.transform));
    }
    return instances;
}

/// Whether `parts` have no wall near their middle, as a building in one mesh would have.
bool is_hollow(const Geometry& geometry, std::span<const std::uint32_t> parts, const Bounds& whole) {
    const Scene& scene = geometry.scene();
    for (const std::uint32_t instance : parts) {
        for (std::uint32_t i = 0; i < scene.meshes[scene.instances[instance].mesh].triangles.size(); ++i) {
            const auto corners = geometry.corners({instance, i});
            const Vector3 place =
                ((corners[0] + corners[1] + corners[2]) / 3 - whole.center()).cwiseQuotient(whole.sizes() / 2);
            const Vector3 area = area_vector(geometry, instance, corners);
            if (std::hypot(place.x(), place.z()) < 0.5f && area.norm() > 0 && !is_level_surface(area)) return false;
        }
    }
    return true;
}

/// Whether they hide nearly all the sky from `point`.
bool covers_sky(const Geometry& geometry, std::span<const std::uint32_t> parts, const Vector3& point) {
    constexpr std::uint32_t rays = 64, spare = 8;
    std::uint32_t misses = 0;
    for (std::uint32_t i = 0; i < rays; ++i) {
        const Vector3 direction = Frame(Vector3::UnitY()).to_world(sample_cosine(Sampler(0, i).next_2d()));
        const auto hit = geometry.intersect({point, direction}, Surfaces::solid);
        misses += !hit || std::ranges::count(parts, hit->id.instance) == 0;
    }
    return misses <= spare;
}

/// The few tallest instances, if they are an empty shell that stands far over all the others.
std::vector<std::uint32_t> find_backdrop(const Geometry& geometry, std::span<const Bounds> bounds) {
    std::vector<std::uint32_t> tallest(bounds.size());
    std::iota(tallest.begin(), tallest.end(), 0);
    std::erase_if(tallest, [&](std::uint32_t instance) { return bounds[instance].isEmpty(); });
    const auto top = [&](std::uint32_t instance) { return bounds[instance].max().y(); };
    std::ranges::stable_sort(tallest, std::greater{}, top);

    std::size_t found = 0;
    Bounds whole;
    bool glows = false;
    for (std::size_t count = 1; count < tallest.size() && count <= most_backdrop_parts; ++count) {
        const std::uint32_t last = tallest[count - 1];
        whole.extend(bounds[last]);
        glows |= geometry.material(last).emission != Rgb{};
        const float below = top(tallest[count]), gap = top(last) - below;
        if (gap < (glows ? least_glowing_gap : least_dark_gap)) continue;
        const std::span parts = std::span(tallest).first(count);
        const Vector3 middle(whole.center().x(), below + least_glowing_gap / 2, whole.center().z());
        if (covers_sky(geometry, parts, middle) && is_hollow(geometry, parts, whole)) found = count;
    }
    tallest.resize(found);
    return tallest;
}

}  // namespace

Scenery::Scenery(const Geometry& geometry)
    : geometry_(geometry), is_backdrop_(geometry.scene().instances.size()), open_air_(geometry.bounds()) {
    const std::vector<Bounds> bounds = bounds_of_instances(geometry.scene());
    const std::vector<std::uint32_t> backdrop = find_backdrop(geometry, bounds);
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
