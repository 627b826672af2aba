#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "libprobe/bake/inspect.hpp"
#include "lights/grouped_lighting.hpp"
#include "schedule/thread_scheduler.hpp"
#include "space/standing.hpp"
#include "world/world.hpp"

namespace libprobe::bake {
namespace {

Lighting without_black_lights(Lighting lighting) {
    std::erase_if(lighting.lights, [](const Light& light) { return light.color == Rgb{}; });
    return lighting;
}

Ray traced_ray(const LevelInspector::Ray& ray) {
    return {to_eigen(ray.origin), to_eigen(ray.direction), ray.length};
}

std::optional<LevelInspector::Hit> plain_hit(const std::optional<Hit>& hit) {
    if (!hit) return std::nullopt;
    return LevelInspector::Hit{hit->id.instance, hit->id.triangle, hit->distance, to_vec3(hit->normal)};
}

}  // namespace

LevelLighting::LevelLighting(const Scene& scene, const Settings& settings)
    : grouped_(std::make_unique<GroupedLighting>(group_lighting(scene, settings))), hour_(default_hour(settings)) {
    if (!grouped_->groups.empty()) return;
    Lighting all = gather_lighting(scene, settings);
    ungrouped_ = {std::move(all.sky), std::move(all.lights)};
    is_default_daylight_ = all.is_default_daylight;
}

LevelLighting::~LevelLighting() = default;

ChosenLighting LevelLighting::lighting(const GroupChoice& choice) const {
    if (grouped_->groups.empty()) return ungrouped_;
    Lighting mixed = without_black_lights(grouped_->chosen(choice, hour_));
    return {std::move(mixed.sky), std::move(mixed.lights), std::move(mixed.emitter_tints)};
}

Snapshot LevelLighting::groups() const {
    return std::make_shared<BakedLevel>(BakedLevel{.groups = std::make_shared<LightGroups>(grouped_->table())});
}

LevelInspector::LevelInspector(const Scene& scene, const Settings& settings, const GroupChoice& choice)
    : world_(std::make_unique<World>(scene, without_black_lights(chosen_lighting(scene, settings, choice)), settings)),
      seed_(settings.seed) {}

LevelInspector::~LevelInspector() = default;

std::optional<Box> LevelInspector::bounds() const {
    const Bounds& bounds = world_->geometry().bounds();
    return bounds.isEmpty() ? std::nullopt : std::optional(to_box(bounds));
}

std::optional<LevelInspector::Hit> LevelInspector::first_visible(const Ray& ray) const {
    return plain_hit(world_->geometry().intersect(traced_ray(ray), Surfaces::all_but_glass));
}

float LevelInspector::free_distance(const Ray& ray) const {
    return bake::free_distance(world_->geometry(), traced_ray(ray));
}

std::optional<LevelInspector::Hit> LevelInspector::first_solid(const Ray& ray) const {
    return plain_hit(world_->geometry().intersect(traced_ray(ray), Surfaces::solid));
}

float LevelInspector::elbow_room(const Vec3& point) const {
    return bake::elbow_room(world_->geometry(), to_eigen(point));
}

std::optional<Vec3> LevelInspector::above_floor(const Vec3& point, float height) const {
    const std::optional<Vector3> found = bake::above_floor(world_->geometry(), to_eigen(point), height);
    return found ? std::optional(to_vec3(*found)) : std::nullopt;
}

std::vector<Vec3> LevelInspector::standing_places(const Box& within, std::uint32_t count) const {
    constexpr std::uint32_t tries_for_each = 8;
    const Vec3 headroom{0, highest_standing, 0};
    const StandingPlaces places(world_->space(), to_eigen(Box{within.min, within.max + headroom}));
    std::vector<Vec3> found;
    for (std::uint32_t i = 0; i < tries_for_each * count && found.size() < count; ++i) {
        Sampler sampler(1, i);
        if (const std::optional<Vector3> place = places.draw(sampler)) found.push_back(to_vec3(*place));
    }
    return found;
}

Rgb LevelInspector::direct_light(const Ray& ray, std::uint32_t index) const {
    Sampler sampler(seed_, index);
    return to_rgb(world_->tracer().trace_camera_ray(traced_ray(ray), sampler, Bounces::none).direct);
}

std::vector<Rgb> LevelInspector::trace_pixels(std::size_t pixels,
                                              const std::function<Ray(std::size_t, float, float)>& ray_of,
                                              std::uint32_t first_path, std::uint32_t paths, unsigned threads) const {
    ThreadScheduler scheduler(threads);
    return map_items(scheduler, "reference", pixels, 64, [&](std::size_t pixel) {
        Color sum = Color::Zero();
        for (std::uint32_t i = 0; i < paths; ++i) {
            Sampler sampler(mix_seed(seed_, pixel), first_path + i);
            const Vector2 within = sampler.next_2d();
            const bake::Ray ray = traced_ray(ray_of(pixel, within.x(), within.y()));
            const CameraSample sample = world_->tracer().trace_camera_ray(ray, sampler);
            sum += sample.emitted + sample.direct + sample.indirect;
        }
        return to_rgb(sum / paths);
    });
}

}  // namespace libprobe::bake
