#include "trace/tracer.hpp"

#include "trace/lights.hpp"
#include "trace/sampling.hpp"
#include "trace/surface.hpp"

namespace libprobe::bake {
namespace {

CameraSample trace_path(const Geometry& geometry, const Lights& lights, Ray ray, float density, Sampler& sampler,
                        std::uint64_t& rays, Bounces bounces = Bounces::all) {
    CameraSample result;
    Color throughput = Color::Ones();
    Vector3 from = ray.origin, from_normal = Vector3::Zero();
    const LightSet* sampled = &lights.for_probes;
    for (std::uint32_t depth = 0;; ++depth) {
        ++rays;
        Color& seen = depth == 0 ? result.emitted : result.indirect;
        const auto hit = geometry.intersect(ray, Surfaces::all);
        if (!hit) {
            const auto sky = sampled->sky->look(ray.direction);
            seen += throughput * sky.radiance * mis_weight(density, sky.density);
            return result;
        }
        const Surface surface = read_surface(geometry, ray, *hit);
        if (depth == 0) result.surface = {surface.base_color, surface.normal, hit->distance};
        if (surface.emission.maxCoeff() > 0) {
            const float other =
                sampled->lamps->density(from, from_normal, ray.direction, (surface.position - from).norm(), *hit);
            seen += throughput * surface.emission * mis_weight(density, other);
        }
        throughput *= surface.base_color;
        if (!(throughput.maxCoeff() > 0)) return result;
        sampler.seek(8 + 8 * depth);
        if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
            ray.origin = surface.below();
            continue;
        }
        sampled = &lights.for_surfaces;
        from = surface.above(), from_normal = surface.normal;
        sampled->sample(from, from_normal, sampler, [&](const LightSample& s) {
            const float cosine = s.direction.dot(from_normal) / pi;
            if (!(cosine > 0 && s.light.maxCoeff() > 0)) return;
            ++rays;
            const float weight = s.density < infinity ? mis_weight(s.density, cosine) : 1;
            (depth == 0 ? result.direct : result.indirect) +=
                throughput * s.light * (cosine * weight) * transmittance(geometry, {from, s.direction, s.distance});
        });
        if (bounces == Bounces::none) return result;
        const float survival = std::min(depth < 24 ? 1 : 1 - 2.0f / depth, 3 * throughput.maxCoeff());
        if (sampler.next_1d() >= survival) return result;
        throughput /= survival;
        const Vector3 local = sample_cosine(sampler.next_2d());
        ray = {from, Frame(from_normal).to_world(local)};
        density = local.z() / pi;
    }
}

}  // namespace

Tracer::Tracer(const Geometry& geometry, const Settings& settings)
    : geometry_(geometry), lights_(std::make_unique<Lights>(geometry, gather_lighting(geometry.scene(), settings))) {}

Tracer::~Tracer() = default;

CameraSample Tracer::trace_camera_ray(const Ray& ray, Sampler& sampler, Bounces bounces) const {
    std::uint64_t rays = 0;
    return trace_path(geometry_, *lights_, ray, infinity, sampler, rays, bounces);
}

Eigen::Matrix<float, 4, 3> Tracer::sample_probe(const Vector3& position, Sampler& sampler, std::uint64_t& rays) const {
    Eigen::Matrix<float, 4, 3> sh = Eigen::Matrix<float, 4, 3>::Zero();
    const auto add = [&](const Vector3& w, const Color& light) {
        sh += Eigen::Vector4f(sh_y0, sh_y1 * w.y(), sh_y1 * w.z(), sh_y1 * w.x()) * light.matrix().transpose();
    };
    constexpr float density = 1 / (4 * pi);
    const Vector3 direction = sample_sphere(sampler.next_2d());
    lights_->for_probes.sample(position, Vector3::Zero(), sampler, [&](const LightSample& s) {
        if (!(s.light.maxCoeff() > 0)) return;
        ++rays;
        const float weight = s.density < infinity ? mis_weight(s.density, density) : 1;
        add(s.direction, s.light * weight * transmittance(geometry_, {position, s.direction, s.distance}));
    });
    const CameraSample path = trace_path(geometry_, *lights_, {position, direction}, density, sampler, rays);
    add(direction, (path.emitted + path.direct + path.indirect) / density);
    return sh;
}

const Sky& Tracer::sky() const {
    return lights_->for_surfaces.sky->sky();
}

Color Tracer::sky_radiance(const Vector3& direction) const {
    return lights_->for_surfaces.sky->look(direction).radiance;
}

}  // namespace libprobe::bake
