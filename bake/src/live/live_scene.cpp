#include "live/live_scene.hpp"

#include "io/fail.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {

LiveScene::LiveScene(Scene scene, Settings settings, Lighting lighting, std::span<const std::string> movable_nodes)
    : scene_(std::move(scene)), settings_(std::move(settings)) {
    for (const std::string& name : movable_nodes) {
        for (const std::uint32_t instance : instances_named(name)) {
            if (std::ranges::find(movable_, instance) == movable_.end()) movable_.push_back(instance);
        }
    }
    world_.emplace(scene_, std::move(lighting), settings_, movable_);
    note_surveyed();
}

std::vector<std::uint32_t> LiveScene::instances_named(std::string_view name) const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t i = 0; i < scene_.instances.size(); ++i) {
        if (scene_.instances[i].name == name) found.push_back(i);
    }
    if (found.empty())
        fail("the scene has no instance called \"{}\". Give the name of the node that holds the mesh.", name);
    return found;
}

Bounds LiveScene::bounds_of(std::span<const std::uint32_t> instances) const {
    Bounds bounds;
    for (const std::uint32_t index : instances) {
        const Instance& instance = scene_.instances[index];
        Bounds own;
        for (const Vec3& position : scene_.meshes[instance.mesh].positions) own.extend(to_eigen(position));
        if (!own.isEmpty()) bounds.extend(own.transformed(to_eigen(instance.transform)));
    }
    return bounds;
}

void LiveScene::set_lights(std::span<const Light> lights) {
    validate(lights, "lights");
    world_->set_lights(lights);
    is_surveyed_ = false;
}

void LiveScene::set_sky(const Sky& sky) {
    validate(Settings{.sky = sky});
    world_->set_sky(sky);
    is_surveyed_ = false;
}

std::array<Bounds, 2> LiveScene::move_node(std::string_view name, const Transform& transform) {
    const std::vector<std::uint32_t> instances = instances_named(name);
    const Transform first = scene_.instances[instances[0]].transform;
    const Affine wanted = to_eigen(transform), motion = wanted * to_eigen(first).inverse();
    if (!motion.matrix().allFinite() || !std::isnormal(wanted.linear().determinant())) {
        fail("the transform of \"{}\" must be finite, and must not flatten it. To remove a node, move it away.", name);
    }

    const Bounds before = bounds_of(instances);
    const std::size_t were_movable = movable_.size();
    bool emits = false;
    for (const std::uint32_t index : instances) {
        Instance& instance = scene_.instances[index];
        surveyed_places_.try_emplace(index, instance.transform);
        instance.transform =
            instance.transform == first ? transform : to_transform(motion * to_eigen(instance.transform));
        emits |= scene_.materials[scene_.meshes[instance.mesh].material].emission != Rgb{};
        if (std::ranges::find(movable_, index) == movable_.end()) movable_.push_back(index);
    }
    if (movable_.size() > were_movable) {
        surveyed_geometry_.reset();
        Lighting lighting = world_->lighting();
        world_.emplace(scene_, std::move(lighting), settings_, movable_);
    } else {
        world_->update_movable(emits);
    }
    is_surveyed_ = false;
    return {before, bounds_of(instances)};
}

SurfaceChange LiveScene::surface_change() {
    const SurfaceChange::Version now{&world_->geometry(), std::vector<bool>(scene_.instances.size())};
    SurfaceChange change{now, now};
    if (surveyed_places_.empty()) return change;
    // A Geometry holds its own copy of the transforms, so the two can share the scene.
    const auto swap_places = [&] {
        for (auto& [index, transform] : surveyed_places_) {
            std::swap(scene_.instances[index].transform, transform);
            change.before.is_changed[index] = change.after.is_changed[index] = true;
            change.reshaped.add(bounds_of({&index, 1}));
        }
    };
    swap_places();
    if (surveyed_geometry_) {
        surveyed_geometry_->update_movable();
    } else {
        surveyed_geometry_.emplace(scene_, movable_, GeometryOptions{settings_.max_albedo, true});
    }
    swap_places();
    change.before.geometry = &*surveyed_geometry_;
    return change;
}

LightChange LiveScene::light_change(const SurfaceChange& level) const {
    constexpr std::uint32_t photons = 256;  // They fit a frame, and find the spot of any one lamp.
    return {level, surveyed_lighting_, world_->lighting(), settings_.materials, photons};
}

void LiveScene::note_surveyed() {
    is_surveyed_ = true;
    surveyed_lighting_ = world_->lighting();
    surveyed_places_.clear();
}

}  // namespace libprobe::bake
