#pragma once

#include <map>
#include <span>
#include <string_view>

#include "edit/light_change.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// A scene whose lights change and whose nodes move, with a world that keeps up. A change ends the life of anything
/// that holds a part of the world.
class LiveScene {
public:
    LiveScene(Scene scene, Settings settings, Lighting lighting, std::span<const std::string> movable_nodes);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const World& world() const { return *world_; }

    [[nodiscard]] Stages measure_brightness() { return world_->measure_brightness(); }

    void set_lights(std::span<const Light> lights);
    void set_sky(const Sky& sky);
    /// Returns the boxes around the node before and after.
    std::array<Bounds, 2> move_node(std::string_view name, const Transform& transform);

    // The change since the level was last surveyed, or since the start.

    [[nodiscard]] bool is_surveyed() const { return is_surveyed_; }
    [[nodiscard]] SurfaceChange surface_change();
    [[nodiscard]] LightChange light_change(const SurfaceChange& level) const;
    void note_surveyed();

private:
    [[nodiscard]] std::vector<std::uint32_t> instances_named(std::string_view name) const;
    [[nodiscard]] Bounds bounds_of(std::span<const std::uint32_t> instances) const;

    Scene scene_;
    Settings settings_;
    std::vector<std::uint32_t> movable_;
    std::optional<World> world_;

    bool is_surveyed_ = true;
    Lighting surveyed_lighting_;
    std::map<std::uint32_t, Transform> surveyed_places_;  ///< Of the instances that have moved since.
    std::optional<Geometry> surveyed_geometry_;           ///< Unset until it is needed.
};

}  // namespace libprobe::bake
