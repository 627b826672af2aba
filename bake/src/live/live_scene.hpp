#pragma once

#include <span>
#include <string_view>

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

private:
    [[nodiscard]] std::vector<std::uint32_t> instances_named(std::string_view name) const;
    [[nodiscard]] Bounds bounds_of(std::span<const std::uint32_t> instances) const;

    Scene scene_;
    Settings settings_;
    std::vector<std::uint32_t> movable_;
    std::optional<World> world_;
};

}  // namespace libprobe::bake
