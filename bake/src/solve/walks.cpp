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
void walk(const Geometry& geometry, const Walks& walks, const DirectionGuide& guide,
          std::vector<SurfaceSample>& samples, const Chance& chance) {
    constexpr std::uint32_t longest_walk = 32;
    for (std::uint32_t i = 0; i < walks.count; ++i) {
        const std::uint64_t hash = mix_seed(walks.seed, i);
        const auto [direction, density] = guide.choose((i + double{unit_float(hash)}) / walks.count, hash);
        float weight = 1 / (4 * pi * density);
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
                samples.push_back({to_vec3(surface.above()), to_vec3(surface.normal), share});
            ray = {surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next_2d()))};
        }
    }
}

}  // namespace

void scatter_samples(const Geometry& geometry, const Walks& walks, std::vector<SurfaceSample>& samples) {
    walk(geometry, walks, DirectionGuide(), samples,
         [](const Surface& /*surface*/, float weight) { return weight / blind_weight; });
}

void scatter_samples(const LitLevel& rough, const Walks& walks, const DirectionGuide& guide,
                     std::span<const float> radiances, std::vector<SurfaceSample>& samples) {
    CacheReader reader(rough.cache, rough.geometry(), rough.sources, 0);
    BySource<Color> lux;
    std::ranges::transform(radiances, lux.begin(), [](float radiance) { return Color::Constant(pi * radiance); });
    reader.expect(std::span(lux).first(radiances.size()));
    std::uint64_t rays = 0;
    walk(rough.geometry(), walks, guide, samples, [&](const Surface& surface, float weight) {
        const auto cell =
            reader.cell_at(surface, infinity, rough.cache.map->candidates(surface.position, surface.normal), rays);
        float relative = cell ? 0 : 1;
        for (std::uint32_t source = 0; cell && source < rough.sources; ++source) {
            if (radiances[source] > 0)
                relative += std::abs(mean(to_eigen(rough.cache.light(*cell, source).whole))) /
                            (lux[source][0] * static_cast<float>(rough.sources));
        }
        return weight * (relative + dark_worth) / full_worth;
    });
}

}  // namespace libprobe::bake
