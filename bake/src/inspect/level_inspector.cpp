#include "inspect/level_inspector.hpp"

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "lights/grouped_lighting.hpp"
#include "schedule/thread_scheduler.hpp"
#include "space/standing.hpp"
#include "world/world.hpp"

namespace libprobe::bake {
namespace {

Lighting chosen_lighting(const GroupedLighting& grouped, const GroupChoice& choice, float default_hour) {
    std::vector<Rgb> weights = grouped.default_weights();
    const float hour = choice.hour.value_or(default_hour);
    if (grouped.sun_path) grouped.sun_path->weigh(hour, weights);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const auto chosen = choice.weights.find(grouped.groups[i].name); chosen != choice.weights.end())
            weights[i] = chosen->second;
    }
    Lighting lighting = grouped.mix(weights);
    if (const auto& path = grouped.sun_path) {
        const auto first = std::ranges::find(grouped.light_sources, path->first_group) - grouped.light_sources.begin();
        const std::span<Light> suns = std::span(lighting.lights).subspan(first, path->steps);
        for (Light& sun : suns.subspan(1)) suns[0].color = suns[0].color + std::exchange(sun.color, {});
        suns[0].direction = path->direction(hour) * -1;
    }
    std::erase_if(lighting.lights, [](const Light& light) { return light.color == Rgb{}; });
    return lighting;
}

float hour_of(const Settings& settings) {
    return settings.time_of_day.value_or(TimeOfDay{}).hour;
}

Lighting chosen_lighting(const Scene& scene, const Settings& settings, const GroupChoice& choice) {
    const GroupedLighting grouped = group_lighting(scene, settings);
    return grouped.groups.empty() ? gather_lighting(scene, settings)
                                  : chosen_lighting(grouped, choice, hour_of(settings));
}

}  // namespace

LevelLighting::LevelLighting(const Scene& scene, const Settings& settings)
    : grouped_(std::make_unique<GroupedLighting>(group_lighting(scene, settings))), hour_(hour_of(settings)) {
    if (!grouped_->groups.empty()) return;
    Lighting all = gather_lighting(scene, settings);
    ungrouped_ = {std::move(all.sky), std::move(all.lights)};
    is_default_daylight_ = all.is_default_daylight;
}

LevelLighting::~LevelLighting() = default;

ChosenLighting LevelLighting::lighting(const GroupChoice& choice) const {
    if (grouped_->groups.empty()) return ungrouped_;
    Lighting mixed = chosen_lighting(*grouped_, choice, hour_);
    return {std::move(mixed.sky), std::move(mixed.lights), std::move(mixed.emitter_tints)};
}

Snapshot LevelLighting::groups() const {
    return std::make_shared<BakedLevel>(BakedLevel{.groups = std::make_shared<LightGroups>(grouped_->table())});
}

LevelInspector::LevelInspector(const Scene& scene, const Settings& settings, const GroupChoice& choice)
    : lighting_(scene, settings),
      world_(std::make_unique<World>(scene, chosen_lighting(scene, settings, choice), settings)),
      seed_(settings.seed) {}

LevelInspector::~LevelInspector() = default;

const Bounds& LevelInspector::bounds() const {
    return world_->geometry().bounds();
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

std::vector<Vector3> LevelInspector::standing_places(const Bounds& within, std::uint32_t count) const {
    constexpr std::uint32_t tries_for_each = 8;
    const Vector3 headroom(0, highest_standing, 0);
    const StandingPlaces places(world_->space(), {within.min(), within.max() + headroom});
    std::vector<Vector3> found;
    for (std::uint32_t i = 0; i < tries_for_each * count && found.size() < count; ++i) {
        Sampler sampler(1, i);
        if (const std::optional<Vector3> place = places.draw(sampler)) found.push_back(*place);
    }
    return found;
}

Color LevelInspector::direct_light(const Ray& ray, Sampler& sampler) const {
    return world_->tracer().trace_camera_ray(ray, sampler, Bounces::none).direct;
}

std::vector<Rgb> LevelInspector::trace_pixels(std::size_t pixels,
                                              const std::function<Ray(std::size_t, const Vector2&)>& ray_of,
                                              std::uint32_t first_path, std::uint32_t paths, unsigned threads) const {
    ThreadScheduler scheduler(threads);
    return map_items(scheduler, "reference", pixels, 64, [&](std::size_t pixel) {
        Color sum = Color::Zero();
        for (std::uint32_t i = 0; i < paths; ++i) {
            Sampler sampler(mix_seed(seed_, pixel), first_path + i);
            const Ray ray = ray_of(pixel, sampler.next_2d());
            const CameraSample sample = world_->tracer().trace_camera_ray(ray, sampler);
            sum += sample.emitted + sample.direct + sample.indirect;
        }
        return to_rgb(sum / paths);
    });
}

}  // namespace libprobe::bake
