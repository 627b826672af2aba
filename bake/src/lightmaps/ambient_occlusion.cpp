#include "lightmaps/ambient_occlusion.hpp"

namespace libprobe::bake {

/// The variance of N stratified rays is about N^(-3/2) / 4 where an edge crosses the view, so 256 leave under 1%. Most
/// texels are in the open, and 64 rays that are all clear leave no more than that unseen.
float ambient_factor(const Geometry& geometry, const AmbientOcclusion& occlusion, std::span<const Origin> origins,
                     std::uint64_t seed) {
    constexpr std::uint32_t first_rays = 64, all_rays = 256;
    std::uint32_t blocked = 0;
    for (std::uint32_t i = 0; i < (blocked > 0 ? all_rays : first_rays); ++i) {
        Sampler sampler(seed, i);
        const Vector3 local = sample_cosine(sampler.next_2d());
        const Origin* origin = origins.data();
        for (float left = sampler.next_1d(); origin != &origins.back() && left >= origin->share; ++origin)
            left -= origin->share;
        const Vector3 direction = Frame(origin->normal).to_world(local);
        blocked +=
            geometry.occluded({origin->toward(direction), direction, occlusion.distance}, Surfaces::all_but_glass);
    }
    return 1 - occlusion.strength * static_cast<float>(blocked) / all_rays;
}

}  // namespace libprobe::bake
