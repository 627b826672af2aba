#include "trace/tracer.hpp"

#include "core/ggx.hpp"
#include "trace/path.hpp"

namespace libprobe::bake {

Tracer::Tracer(const Geometry& geometry, const Lighting& lighting, MaterialModel materials)
    : geometry_(geometry),
      lights_(std::make_unique<Lights>(geometry, lighting)),
      patches_(std::make_unique<BrightPatches>(survey_light(geometry, lights_->for_surfaces))),
      materials_(materials) {
    if (materials == MaterialModel::pbr)
        (void)split_sum_table();  // Its first use is slow, and must not fall in a frame.
}

Tracer::~Tracer() = default;

CameraSample Tracer::trace_camera_ray(const Ray& ray, Sampler& sampler, Bounces bounces) const {
    PathContext context{*this};
    return trace_camera_path(context, ray, sampler, bounces);
}

float Tracer::bright_radiance() const {
    return std::max(patches_->typical_radiance(), lights_->for_surfaces.sky->mean_radiance());
}

const Sky& Tracer::sky() const {
    return lights_->for_surfaces.sky->sky();
}

Color Tracer::sky_radiance(const Vector3& direction) const {
    return lights_->for_surfaces.sky->look(direction).radiance;
}

}  // namespace libprobe::bake
