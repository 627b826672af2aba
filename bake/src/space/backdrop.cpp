#include "space/backdrop.hpp"

#include <numeric>

#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

/// A sky box may come as a mesh for each face, under a dome of clouds.
constexpr std::size_t most_backdrop_parts = 16;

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
        const auto hit = geometry.intersect({point, direction}, Surfaces::shown);
        misses += !hit || std::ranges::count(parts, hit->id.instance) == 0;
    }
    return misses <= spare;
}

}  // namespace

std::vector<std::uint32_t> find_backdrop(const Geometry& geometry, std::span<const Bounds> bounds,
                                         const std::function<float(std::uint32_t)>& least_gap) {
    std::vector<std::uint32_t> tallest(bounds.size());
    std::iota(tallest.begin(), tallest.end(), 0);
    std::erase_if(tallest, [&](std::uint32_t instance) { return bounds[instance].isEmpty(); });
    const auto top = [&](std::uint32_t instance) { return bounds[instance].max().y(); };
    std::ranges::stable_sort(tallest, std::greater{}, top);

    std::size_t found = 0;
    Bounds whole;
    float needed = infinity;
    for (std::size_t count = 1; count < tallest.size() && count <= most_backdrop_parts; ++count) {
        const std::uint32_t last = tallest[count - 1];
        whole.extend(bounds[last]);
        needed = std::min(needed, least_gap(last));
        const float below = top(tallest[count]), gap = top(last) - below;
        if (gap < needed) continue;
        const std::span parts = std::span(tallest).first(count);
        const Vector3 middle(whole.center().x(), below + std::min(needed, least_glowing_gap) / 2, whole.center().z());
        if (covers_sky(geometry, parts, middle) && is_hollow(geometry, parts, whole)) found = count;
    }
    tallest.resize(found);
    return tallest;
}

}  // namespace libprobe::bake
