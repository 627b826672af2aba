#include "edit/level_edit.hpp"

#include <fmt/core.h>

#include <deque>
#include <set>

#include "gather/grouping.hpp"
#include "lights/area_lamp.hpp"
#include "scene/instances.hpp"
#include "schedule/input_hasher.hpp"

namespace libprobe::bake {
namespace {

/// Every site is tested against a region, so one of many boxes is joined into fewer.
Region simplified(const Region& region) {
    constexpr std::size_t most_boxes = 64;
    const std::vector<Bounds>& boxes = region.boxes();
    const std::size_t run = 1 + boxes.size() / most_boxes;
    std::vector<Vec3> centres(boxes.size());
    std::ranges::transform(boxes, centres.begin(), [](const Bounds& box) { return to_vec3(box.center()); });
    const std::vector<std::uint32_t> order = group_nearby(centres, run);
    Region simple;
    for (std::size_t first = 0; first < order.size(); first += run) {
        Bounds joined;
        for (std::size_t i = first; i < std::min(order.size(), first + run); ++i) joined.extend(boxes[order[i]]);
        simple.add(joined);
    }
    return simple;
}

using WorldTriangle = std::array<std::array<float, 3>, 3>;

/// Sorted, and each from its least corner on.
std::vector<WorldTriangle> world_triangles(const Scene& scene, std::uint32_t instance) {
    const Mesh& mesh = scene.meshes[scene.instances[instance].mesh];
    const Affine to_world = to_eigen(scene.instances[instance].transform);
    std::vector<WorldTriangle> triangles(mesh.triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (int k = 0; k < 3; ++k)
            Vector3::Map(triangles[i][k].data()) = to_world * to_eigen(mesh.positions[mesh.triangles[i][k]]);
        std::ranges::rotate(triangles[i], std::ranges::min_element(triangles[i]));
    }
    std::ranges::sort(triangles);
    return triangles;
}

Bounds bounds_of_difference(std::span<const WorldTriangle> triangles, std::span<const WorldTriangle> others) {
    std::vector<WorldTriangle> own;
    std::ranges::set_difference(triangles, others, std::back_inserter(own));
    Bounds bounds;
    for (const WorldTriangle& triangle : own) {
        for (const auto& corner : triangle) bounds.extend(Vector3::Map(corner.data()));
    }
    return bounds;
}

bool emits(const Scene& scene, std::uint32_t instance) {
    return scene.materials[scene.meshes[scene.instances[instance].mesh].material].emission != Rgb{};
}

std::string lamp_text(const Light& light) {
    return light.type == LightType::directional ? "a sun" : "the lamp at " + point_text(to_eigen(light.position));
}

}  // namespace

LevelEdit::LevelEdit(LevelSketch last, const LevelSketch& now, const World& world)
    : SurfaceChange{{&world.geometry(), std::vector(last.keys.size(), true)},
                    {&world.geometry(), std::vector(now.keys.size(), true)}},
      last_(std::move(last)),
      now_(now),
      old_bounds_(instance_bounds(last_.scene)),
      new_bounds_(instance_bounds(now.scene)),
      earlier_(now.keys.size()) {
    match_instances();
    for (const auto& [name, source] : now.sources) {
        const auto old = last_.sources.find(name);
        compare_lights(name, old != last_.sources.end() ? old->second : LevelSketch::Source{}, source);
    }
    for (const auto& [name, source] : last_.sources) {
        if (!now.sources.contains(name)) compare_lights(name, source, {});
    }
    std::set<std::string> told;  // The primitives of a node are instances of one name.
    std::erase_if(descriptions, [&](const std::string& text) { return !told.insert(text).second; });
    for (Region* region : {&reshaped, &repainted, &relamped}) *region = simplified(*region);

    if (std::ranges::count(before.is_changed, true) + std::ranges::count(after.is_changed, true) == 0) {
        before.is_changed = after.is_changed;
        return;
    }
    const GeometryOptions options{world.geometry().max_albedo(), true};
    before.geometry = &old_geometry_.emplace(last_.scene, std::span<const std::uint32_t>(), options);
    after.geometry = &new_geometry_.emplace(now.scene, std::span<const std::uint32_t>(), options);
}

LightChange LevelEdit::light_change(const std::string& name, const Lighting& lighting, MaterialModel materials) const {
    const auto found = last_.sources.find(name);
    if (found == last_.sources.end()) return {};
    const LevelSketch::Source& old = found->second;
    // The cache holds no image of the sky.
    if (old.sky_image != 0 && old.sky_image != now_.sources.at(name).sky_image) return {};
    Lighting was{
        {old.sky_color, old.sky_image != 0 ? lighting.sky.image : nullptr, old.sky_intensity, old.sky_rotation},
        old.lights};
    was.emitter_tints.reserve(last_.scene.instances.size());
    for (const Instance& instance : last_.scene.instances)
        was.emitter_tints.push_back(instance.light_group == name ? Rgb{1, 1, 1} : Rgb{});
    return {*this, was, lighting, materials};
}

void LevelEdit::match_instances() {
    using Key = Fingerprint (*)(const LevelSketch::Keys&, const Instance&);
    // From the surest likeness to the least sure.
    constexpr std::array<Key, 6> likenesses{
        [](const auto& keys, const auto& own) {
            return hash_of(keys.shape, own.transform, keys.solidity, keys.look, own.name);
        },
        [](const auto& keys, const auto& own) { return hash_of(keys.shape, own.transform, keys.solidity, keys.look); },
        [](const auto& keys, const auto& own) { return hash_of(keys.shape, own.transform); },
        [](const auto& keys, const auto& own) { return hash_of(keys.shape, own.name); },
        [](const auto& keys, const auto&) { return keys.shape; },
        [](const auto& keys, const auto& own) { return hash_of(own.name, own.name.empty() ? keys.look : 0); }};
    std::vector<bool> is_old_matched(last_.keys.size()), is_matched(now_.keys.size());
    for (const Key key : likenesses) {
        std::map<Fingerprint, std::deque<std::uint32_t>> waiting;
        for (std::uint32_t i = 0; i < last_.keys.size(); ++i) {
            if (!is_old_matched[i]) waiting[key(last_.keys[i], last_.scene.instances[i])].push_back(i);
        }
        for (std::uint32_t i = 0; i < now_.keys.size(); ++i) {
            const auto like = is_matched[i] ? waiting.end() : waiting.find(key(now_.keys[i], now_.scene.instances[i]));
            if (like == waiting.end() || like->second.empty()) continue;
            is_matched[i] = is_old_matched[like->second.front()] = true;
            compare_pair(like->second.front(), i);
            like->second.pop_front();
        }
    }
    for (std::uint32_t i = 0; i < last_.keys.size(); ++i) {
        if (!is_old_matched[i]) reshaped.add(old_bounds_[i]), describe(last_.scene, i, "was removed");
    }
    for (std::uint32_t i = 0; i < now_.keys.size(); ++i) {
        if (!is_matched[i]) reshaped.add(new_bounds_[i]), describe(now_.scene, i, "was added");
    }
}

void LevelEdit::compare_pair(std::uint32_t old, std::uint32_t now) {
    const Scene& scene = now_.scene;
    const LevelSketch::Keys &was = last_.keys[old], &is = now_.keys[now];
    const bool has_moved = last_.scene.instances[old].transform != scene.instances[now].transform;
    if (was.shape == is.shape) earlier_[now] = old;
    if (was.solidity != is.solidity || (has_moved && was.shape == is.shape)) {
        reshaped.add(old_bounds_[old]), reshaped.add(new_bounds_[now]);
        describe(scene, now, has_moved ? "moved" : "stops other light than it did");
    } else if (was.shape != is.shape) {
        const std::vector<WorldTriangle> had = world_triangles(last_.scene, old), has = world_triangles(scene, now);
        reshaped.add(bounds_of_difference(had, has)), reshaped.add(bounds_of_difference(has, had));
        describe(scene, now, "has another shape");
    } else if (was.look != is.look) {
        repainted.add(new_bounds_[now]);
        describe(scene, now, "has another material or texture");
    } else {
        before.is_changed[old] = after.is_changed[now] = false;
    }
    if (emits(last_.scene, old) != emits(scene, now)) relamped.add(new_bounds_[now]);
}

void LevelEdit::compare_lights(const std::string& name, const LevelSketch::Source& old,
                               const LevelSketch::Source& now) {
    const auto tell = [&](const std::string& text) {
        descriptions.push_back(name.empty() ? text : fmt::format("{} in the light group \"{}\"", text, name));
    };
    const auto sky_of = [](const LevelSketch::Source& source) {
        return std::tuple(
            source.sky_image != 0 ? Rgb{1, 1, 1} * source.sky_intensity : source.sky_color * source.sky_intensity,
            source.sky_rotation, source.sky_image);
    };
    if (sky_of(old) != sky_of(now)) tell("the sky changed");

    const auto mark = [&](const Light& light) {
        if (light.type == LightType::directional) return;
        relamped.add(light.type == LightType::area ? AreaLamp(light).bounds() : Bounds(to_eigen(light.position)));
    };
    LightDifference lights(old.lights, now.lights);
    for (const Light& light : lights.added) {
        auto was = std::ranges::find_if(lights.removed, [&](const Light& other) {
            return other.type == light.type && other.position == light.position;
        });
        if (was == lights.removed.end()) was = std::ranges::find(lights.removed, light.type, &Light::type);
        if (was == lights.removed.end()) {
            mark(light), tell(lamp_text(light) + " was added");
            continue;
        }
        const bool has_moved = was->position != light.position && light.type != LightType::directional;
        if (has_moved || was->mode != light.mode || was->radius != light.radius || was->size != light.size ||
            (light.type == LightType::area && was->direction != light.direction))
            mark(*was), mark(light);
        tell(lamp_text(*was) + (has_moved ? " moved to " + point_text(to_eigen(light.position)) : " changed"));
        lights.removed.erase(was);
    }
    for (const Light& light : lights.removed) mark(light), tell(lamp_text(light) + " was removed");
}

void LevelEdit::describe(const Scene& scene, std::uint32_t instance, std::string_view what) {
    const std::string& name = scene.instances[instance].name;
    const Bounds& bounds = (&scene == &last_.scene ? old_bounds_ : new_bounds_)[instance];
    descriptions.push_back(name.empty() ? fmt::format("the mesh at {} {}", point_text(bounds.center()), what)
                                        : fmt::format("\"{}\" {}", name, what));
}

}  // namespace libprobe::bake
