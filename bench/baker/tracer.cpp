#include <fmt/core.h>

#include "benchmarks.hpp"
#include "gather/probe_gather.hpp"
#include "lights/lighting.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"

namespace libprobe::bench {
namespace {

using namespace bake;

/// The rays of diffuse walks from the probes, cast again with no shading and no sampling in between.
double bare_rays_per_second(const Geometry& geometry, const Settings& settings) {
    std::vector<Ray> rays;
    for (std::uint32_t walk = 0; rays.size() < 500'000; ++walk) {
        Sampler sampler(0, walk);
        rays.push_back(
            {to_eigen(settings.volumes[walk % settings.volumes.size()].bounds.min), sample_sphere(sampler.next_2d())});
        for (int bounce = 0; bounce < 3; ++bounce) {
            const auto hit = geometry.intersect(rays.back(), Surfaces::all);
            if (!hit) break;
            const Surface surface = read_surface(geometry, rays.back(), *hit);
            rays.push_back({surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next_2d()))});
        }
    }
    const double start = process_seconds();
    for (const Ray& ray : rays) (void)geometry.intersect(ray, Surfaces::all);
    return rays.size() / (process_seconds() - start);
}

/// The error is the spread between seeds, and not the tracer's own estimate.
std::string time_to_error(const Tracer& tracer, const Vec3& position, float target) {
    constexpr int seeds = 16;
    std::array<TracedProbe, seeds> runs;
    const double start = process_seconds();
    for (int seed = 0; seed < seeds; ++seed)
        runs[seed] = trace_probe(tracer, to_eigen(position), {target, 1 << 24}, seed);
    const double seconds = (process_seconds() - start) / seeds;

    RadianceSh average;
    double paths = 0, rays = 0, variance = 0;
    for (const TracedProbe& run : runs) add_scaled(average, run.sh, 1.0f / seeds), paths += run.paths, rays += run.rays;
    for (const TracedProbe& run : runs) variance += std::pow(probe_error(run.sh, average), 2) / (seeds - 1);
    return fmt::format(R"({{"seconds": {}, "error": {}, "paths": {}, "rays": {}}})", seconds, std::sqrt(variance),
                       paths / seeds, rays / seeds);
}

}  // namespace

void measure_tracer(const Scene& scene, const Settings& settings) {
    const Geometry geometry(scene);
    const Tracer tracer(geometry, gather_lighting(scene, settings), settings.materials);

    std::string probes;
    for (const VolumePlacement& volume : settings.volumes) {
        probes += (probes.empty() ? "" : ", ") + time_to_error(tracer, volume.bounds.min, settings.error);
    }
    fmt::print(R"({{"bare_rays_per_second": {}, "probes": [{}]}})", bare_rays_per_second(geometry, settings), probes);
}

}  // namespace libprobe::bench
