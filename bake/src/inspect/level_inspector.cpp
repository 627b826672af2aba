#include "inspect/level_inspector.hpp"

#include "schedule/thread_scheduler.hpp"
#include "space/standing.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

LevelInspector::LevelInspector(const Scene& scene, const Settings& settings)
    : world_(std::make_unique<World>(scene, settings)), seed_(settings.seed) {}

LevelInspector::~LevelInspector() = default;

const Bounds& LevelInspector::bounds() const {
    return world_->geometry().bounds();
}

const Sky& LevelInspector::sky() const {
    return world_->lighting().sky;
}

const std::vector<Light>& LevelInspector::lights() const {
    return world_->lighting().lights;
}

bool LevelInspector::has_default_daylight() const {
    return world_->lighting().is_default_daylight;
}

std::optional<Hit> LevelInspector::first_visible(const Ray& ray) const {
    return world_->geometry().intersect(ray, Surfaces::all_but_glass);
}

float LevelInspector::free_distance(const Ray& ray) const {
    return bake::free_distance(world_->geometry(), ray);
}

std::optional<Hit> LevelInspector::first_solid(const Ray& ray) const {
    return world_->geometry().intersect(ray, Surfaces::solid);
}

float LevelInspector::elbow_room(const Vector3& point) const {
    return bake::elbow_room(world_->geometry(), point);
}

std::optional<Vector3> LevelInspector::above_floor(const Vector3& point, float height) const {
    return bake::above_floor(world_->geometry(), point, height);
}

Color LevelInspector::direct_light(const Ray& ray, Sampler& sampler) const {
    return world_->tracer().trace_camera_ray(ray, sampler, Bounces::none).direct;
}

std::vector<Rgb> LevelInspector::trace_pixels(std::size_t pixels,
                                              const std::function<Ray(std::size_t, const Vector2&)>& ray_of,
                                              std::uint32_t paths, unsigned threads) const {
    ThreadScheduler scheduler(threads);
    return map_items(scheduler, "reference", pixels, 64, [&](std::size_t pixel) {
        Color sum = Color::Zero();
        for (std::uint32_t i = 0; i < paths; ++i) {
            Sampler sampler(mix_seed(seed_, pixel), i);
            const Ray ray = ray_of(pixel, sampler.next_2d());
            const CameraSample sample = world_->tracer().trace_camera_ray(ray, sampler);
            sum += sample.emitted + sample.direct + sample.indirect;
        }
        return to_rgb(sum / paths);
    });
}

}  // namespace libprobe::bake
