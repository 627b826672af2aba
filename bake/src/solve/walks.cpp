#include "solve/walks.hpp"

namespace libprobe::bake {
namespace {

constexpr float most_kept = 0.8f;  ///< After the first surface, so that walks end in a white room too.
/// Below this weight, a walk that knows nothing of the light goes on only by chance.
constexpr float blind_weight = 0.1f;
/// The same for one that does, as a share of the light that an average walk brings.
constexpr float full_worth = 0.5f;
/// A cell that seems dark counts for this much of the origin's light: it may hide some that the rough solve missed.
constexpr float dark_worth = 0.6f;

/// `chance(surface, weight)` is that of keeping a walk that has reached a surface. Every surface counts as diffuse,
/// since a ray that later finds no cell loses only time.
template <class Chance>
void walk(const Geometry& geometry, const Walks& walks, const SphereGuide& guide, std::vector<Spot>& spots,
          const Chance& chance) {
    constexpr std::uint32_t longest_walk = 32;
    for (std::uint32_t i = 0, cursor = 0; i < walks.count; ++i) {
        auto [direction, weight] = guide.choose(i, walks.count, walks.seed, cursor);
        Ray ray{walks.origin, direction};
        Sampler sampler(walks.seed + 1, i);
        for (std::uint32_t depth = 0; depth < longest_walk; ++depth) {
            const auto hit = geometry.intersect(ray, Surfaces::all);
            if (!hit) break;
            const Surface surface = read_surface(geometry, ray, *hit);
            weight *= mean(surface.base_color);
            if (!(weight > 0)) break;
            if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
                ray.origin = surface.below();
                continue;
            }
            const float kept = std::min(depth == 0 ? 1 : most_kept, chance(surface, weight));
            if (!(sampler.next_1d() < kept)) break;
            weight /= kept;
            if (const float share = weight * walks.weight / static_cast<float>(walks.count); std::isnormal(share))
                spots.push_back({to_vec3(surface.above()), to_vec3(surface.normal), share});
            ray = {surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next_2d()))};
        }
    }
}

}  // namespace

void scatter_spots(const Geometry& geometry, const Walks& walks, std::vector<Spot>& spots) {
    walk(geometry, walks, SphereGuide(), spots,
         [](const Surface& /*surface*/, float weight) { return weight / blind_weight; });
}

void scatter_spots(const SurfaceLight& rough, const Walks& walks, const SphereGuide& guide, float radiance,
                   std::vector<Spot>& spots) {
    CellReader reader(rough, 0);
    reader.expect(Color::Constant(pi * radiance));
    walk(rough.tracer.geometry(), walks, guide, spots, [&](const Surface& surface, float weight) {
        const auto cell = reader.cell_at(surface, infinity, rough.map.candidates(surface.position, surface.normal));
        const float relative =
            cell ? std::abs(mean(to_eigen(rough.light[*cell][whole_light].irradiance))) / (pi * radiance) : 1;
        return weight * (relative + dark_worth) / full_worth;
    });
}

}  // namespace libprobe::bake
