#include "trace/tracer.hpp"

#include "core/ggx.hpp"
#include "trace/path.hpp"

namespace libprobe::bake {

Tracer::Tracer(const Geometry& geometry, const Lighting& lighting, MaterialModel materials, std::uint32_t photons)
    : geometry_(geometry),
      lights_(std::make_unique<Lights>(geometry, lighting)),
      patches_(std::make_unique<BrightPatches>(survey_light(geometry, lights_->for_surfaces, {photons}))),
      lit_radiance_(patches_->typical_radiance()),
      materials_(materials) {
    if (materials == MaterialModel::pbr)
        (void)split_sum_table();  // Its first use is slow, and must not fall in a frame.
}

Tracer::~Tracer() = default;

CameraSample Tracer::trace_camera_ray(const Ray& ray, const Sampler& sampler, Bounces bounces) const {
    CameraSample sample;
    trace_camera_path(*this, ray, sampler, bounces, {&sample, 1});
    return sample;
}

float Tracer::bright_radiance() const {
    return std::max(lit_radiance_, lights_->as_given.sky->mean_radiance());
}

Stages Tracer::measure_brightness() {
    // Enough for one figure, and few enough that sorting them into patches fits a frame.
    constexpr std::uint32_t photons = 256, photons_per_pause = 16;
    std::vector<LitPoint> points;
    for (std::uint32_t first = 0; first < photons; first += photons_per_pause) {
        std::ranges::copy(survey_light(geometry_, lights_->for_surfaces, {photons, first, first + photons_per_pause}),
                          std::back_inserter(points));
        co_yield Stages::pause();
    }
    lit_radiance_ = BrightPatches(std::move(points)).typical_radiance();
}

const Sky& Tracer::sky() const {
    return lights_->as_given.sky->sky();
}

Color Tracer::sky_radiance(const Vector3& direction) const {
    return lights_->as_given.sky->look(direction).radiance;
}

}  // namespace libprobe::bake
