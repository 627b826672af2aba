#include "lights/grouped_lighting.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "io/fail.hpp"
#include "io/limits.hpp"
#include "lights/sky_light.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

constexpr Rgb untinted{1, 1, 1};

void add_time_of_day(const TimeOfDay& time, GroupedLighting& all) {
    const SunPath path{all.always_on(),           time.steps, time.latitude,
                       sun_declination(time.day), time.north, time.intensity};
    if (path.hour_of(0) == path.hour_of(1)) {
        fail("time_of_day: the sun hardly rises on day {} at a latitude of {:.3g} degrees. Choose another day.",
             time.day, time.latitude * 180 / pi);
    }
    const auto add = [&](LightGroup group) {
        if (std::ranges::count(all.groups, group.name, &LightGroup::name) > 0)
            fail("light_groups has a group \"{}\", and time_of_day makes one of that name. Rename yours.", group.name);
        all.groups.push_back(std::move(group));
    };
    for (std::uint32_t step = 0; step < time.steps; ++step) {
        add({.name = fmt::format("sun_{}", step),
             .lights{{.type = LightType::directional,
                      .mode = time.mode,
                      .intensity = time.intensity,
                      .direction = path.direction(path.hour_of(step)) * -1,
                      .angular_diameter = 0.0093f,
                      .occlusion_channel = time.occlusion_channel}}});
    }
    add({"day_sky", time.sky.value_or(Sky{.color{0.06f, 0.08f, 0.12f}, .intensity = time.intensity})});
    std::vector<Rgb> weights = all.default_weights();
    path.weigh(time.hour, weights);
    for (std::size_t i = 0; i < weights.size(); ++i) all.groups[i].weight = weights[i];
    all.sun_path = path;
}

/// Adds those that only the scene names, and returns the number of each name. An empty one is always on.
std::map<std::string, std::uint32_t> number_groups(const Scene& scene, GroupedLighting& all) {
    std::map<std::string, std::uint32_t> numbers;
    for (std::uint32_t i = 0; i < all.groups.size(); ++i) numbers[all.groups[i].name] = i;
    const auto note = [&](const std::string& name) {
        if (name.empty() || !numbers.try_emplace(name, all.always_on()).second) return;
        validate_group_name(name, "the scene's light_group");
        all.groups.push_back({name});
    };
    for (const LampOptions& lamp : scene.lamp_options) note(lamp.light_group);
    for (const Instance& instance : scene.instances) note(instance.light_group);
    if (all.groups.size() > limits::light_groups) {
        fail("the level has {} light groups, over the limit of {}. Join those that switch together.", all.groups.size(),
             limits::light_groups);
    }
    numbers[""] = all.always_on();
    return numbers;
}

struct TintedSky {
    const Sky* sky;
    Rgb tint;
};

/// Images are summed on the texels of the largest.
Sky summed(std::span<const TintedSky> skies) {
    if (skies.size() == 1 && skies[0].tint == untinted * skies[0].tint.r) {
        Sky dimmed = *skies[0].sky;
        dimmed.intensity *= skies[0].tint.r;
        return dimmed;
    }
    const Sky* largest = nullptr;
    Rgb even;
    for (const auto& [sky, tint] : skies) {
        if (!sky->image) even = even + sky->color * tint * sky->intensity;
        if (sky->image && (!largest || sky->image->texels.size() > largest->image->texels.size())) largest = sky;
    }
    if (largest == nullptr) return {even};

    SkyImage sum{largest->image->width, largest->image->height, std::vector(largest->image->texels.size(), even)};
    for (const auto& [sky, tint] : skies) {
        if (!sky->image) continue;
        const SkyLight light(*sky);
        for (std::size_t i = 0; i < sum.texels.size(); ++i) {
            const std::size_t row = i / sum.width;
            const float down = pi * (row + 0.5f) / sum.height;
            const float longitude = ((i % sum.width + 0.5f) / sum.width - 0.5f) * 2 * pi - largest->rotation;
            const Vector3 toward(std::sin(down) * std::cos(longitude), std::cos(down),
                                 std::sin(down) * std::sin(longitude));
            sum.texels[i] = sum.texels[i] + to_rgb(light.look(toward).radiance) * tint;
        }
    }
    return {.image = std::make_shared<SkyImage>(std::move(sum)), .rotation = largest->rotation};
}

}  // namespace

bool is_replaced_sun(const Scene& scene, std::size_t light, const Settings& settings) {
    const LampOptions options = light < scene.lamp_options.size() ? scene.lamp_options[light] : LampOptions{};
    return settings.time_of_day && scene.lights[light].type == LightType::directional && options.light_group.empty() &&
           !options.is_kept;
}

bool is_black(const Sky& sky) {
    return sky.intensity == 0 || (!sky.image && sky.color == Rgb{});
}

std::vector<Rgb> GroupedLighting::default_weights() const {
    std::vector<Rgb> weights(groups.size());
    std::ranges::transform(groups, weights.begin(), &LightGroup::weight);
    return weights;
}

LightGroups GroupedLighting::table() const {
    LightGroups made{.weights = default_weights(), .sun_path = sun_path};
    made.weights.push_back(untinted);
    for (const LightGroup& group : groups) made.names.push_back(group.name);
    return made;
}

Lighting GroupedLighting::mix(std::span<const Rgb> weights) const {
    const auto weight_of = [&](std::uint32_t source) { return source < weights.size() ? weights[source] : untinted; };
    std::vector<TintedSky> skies;
    if (groups.empty() || !is_black(sky)) skies.push_back({&sky, untinted});
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (weights[i] != Rgb{} && !is_black(groups[i].sky)) skies.push_back({&groups[i].sky, weights[i]});
    }
    Lighting lighting{.sky = summed(skies), .bounce = bounce};
    lighting.set_lights(lights);
    for (std::size_t i = 0; i < lights.size(); ++i)
        lighting.lights[i].color = lighting.lights[i].color * weight_of(light_sources[i]);
    std::ranges::transform(emitter_sources, std::back_inserter(lighting.emitter_tints), weight_of);
    return lighting;
}

Lighting GroupedLighting::chosen(const GroupChoice& choice, float default_hour) const {
    std::vector<Rgb> weights = default_weights();
    const float hour = choice.hour.value_or(default_hour);
    if (sun_path) sun_path->weigh(hour, weights);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const auto own = choice.weights.find(groups[i].name); own != choice.weights.end()) weights[i] = own->second;
    }
    Lighting lighting = mix(weights);
    if (!sun_path) return lighting;
    const auto first = std::ranges::find(light_sources, sun_path->first_group) - light_sources.begin();
    const std::span<Light> suns = std::span(lighting.lights).subspan(first, sun_path->steps);
    for (Light& sun : suns.subspan(1)) suns[0].color = suns[0].color + std::exchange(sun.color, {});
    suns[0].direction = sun_path->direction(hour) * -1;
    return lighting;
}

Lighting GroupedLighting::alone(std::uint32_t source) const {
    Lighting lighting{.sky = source < groups.size() ? groups[source].sky : sky, .bounce = bounce};
    for (std::size_t i = 0; i < lights.size(); ++i) {
        if (light_sources[i] == source) lighting.lights.push_back(lights[i]);
    }
    lighting.set_lights(lighting.lights);
    for (const std::uint32_t own : emitter_sources) lighting.emitter_tints.push_back(own == source ? untinted : Rgb{});
    return lighting;
}

bool GroupedLighting::shines(std::uint32_t source) const {
    for (std::size_t i = 0; i < lights.size(); ++i) {
        if (light_sources[i] == source && lights[i].color * lights[i].intensity != Rgb{}) return true;
    }
    return !is_black(source < groups.size() ? groups[source].sky : sky) ||
           std::ranges::count(emitter_sources, source) > 0;
}

GroupedLighting group_lighting(const Scene& scene, const Settings& settings) {
    GroupedLighting all{.groups = settings.light_groups, .sky = settings.sky, .bounce = settings.bounce};
    if (settings.time_of_day) add_time_of_day(*settings.time_of_day, all);
    const std::map<std::string, std::uint32_t> numbers = number_groups(scene, all);

    const auto add = [&](const Light& light, std::uint32_t source) {
        all.lights.push_back(light);
        all.light_sources.push_back(source);
    };
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        const LampOptions options = i < scene.lamp_options.size() ? scene.lamp_options[i] : LampOptions{};
        Light light = scene.lights[i];
        light.mode = options.mode.value_or(settings.scene_lights.mode);
        light.intensity *= is_replaced_sun(scene, i, settings) ? 0 : settings.scene_lights.scale;
        add(light, numbers.at(options.light_group));
    }
    for (const Light& light : settings.lights) add(light, all.always_on());
    for (std::uint32_t group = 0; group < all.groups.size(); ++group) {
        for (const Light& light : std::exchange(all.groups[group].lights, {})) add(light, group);
    }
    if (all.groups.empty()) return all;
    if (const auto channel = settings.time_of_day ? settings.time_of_day->occlusion_channel : std::nullopt;
        channel && std::cmp_greater(std::ranges::count(all.lights, channel, &Light::occlusion_channel),
                                    settings.time_of_day->steps)) {
        fail(
            "time_of_day.occlusion_channel = {}, but another light has that channel too. Give the suns one of their "
            "own.",
            *channel);
    }
    for (const Instance& instance : scene.instances) {
        const bool emits = scene.materials[scene.meshes[instance.mesh].material].emission != Rgb{};
        all.emitter_sources.push_back(emits ? numbers.at(instance.light_group) : GroupedLighting::no_source);
    }
    return all;
}

float default_hour(const Settings& settings) {
    return settings.time_of_day.value_or(TimeOfDay{}).hour;
}

Lighting chosen_lighting(const Scene& scene, const Settings& settings, const GroupChoice& choice) {
    const GroupedLighting grouped = group_lighting(scene, settings);
    return grouped.groups.empty() ? gather_lighting(scene, settings) : grouped.chosen(choice, default_hour(settings));
}

}  // namespace libprobe::bake
