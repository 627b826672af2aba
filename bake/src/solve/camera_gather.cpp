#include "solve/camera_gather.hpp"

namespace libprobe::bake {
namespace {

template <class Scattering>
void gather_with(const SurfaceLight& surfaces, Ray ray, std::uint64_t sequence, std::uint32_t first,
                 std::span<CameraSample> samples) {
    const Geometry& geometry = surfaces.tracer.geometry();
    const Vector3 eye = ray.origin;
    Color tint = Color::Ones();
    Sampler panes(~sequence, first);
    while (const auto hit = geometry.intersect(ray, Surfaces::shown)) {
        const Surface surface = read_surface(geometry, ray, *hit);
        if (surface.transmission > 0 && panes.next_1d() < surface.transmission) {
            tint *= surface.tint;
            ray.origin = surface.below();
            continue;
        }
        const Scattering scattering(geometry, ray, *hit, surface);
        CellReader reader(surfaces, 0);
        if (const auto cell =
                reader.cell_at(surface, infinity, surfaces.map.candidates(surface.position, surface.normal)))
            reader.expect(to_eigen(surfaces.light[*cell][indirect_light].irradiance));
        for (std::uint32_t i = 0; i < samples.size(); ++i) {
            samples[i].surface = {scattering.albedo(), scattering.normal(), (surface.position - eye).norm()};
            Sampler sampler(sequence, first + i);
            const auto bounce = scattering.sample(sampler);
            if (!bounce) continue;
            const Departure from{surface.above(), surface.normal, &surfaces.tracer.lights().for_surfaces, bounce->pdf};
            samples[i].indirect =
                tint * bounce->weight * reader.radiance(reader.cast({from.position, bounce->wi}), from, sampler);
        }
        return;
    }
}

}  // namespace

void gather_camera_ray(const SurfaceLight& surfaces, const Ray& ray, std::uint64_t sequence, std::uint32_t first,
                       std::span<CameraSample> samples) {
    if (surfaces.tracer.materials() == MaterialModel::pbr)
        return gather_with<PbrScattering>(surfaces, ray, sequence, first, samples);
    gather_with<DiffuseScattering>(surfaces, ray, sequence, first, samples);
}

}  // namespace libprobe::bake
