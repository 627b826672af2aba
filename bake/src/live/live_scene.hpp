#pragma once

#include <span>
#include <string_view>

#include "lighting.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

/// A scene whose lights change and whose nodes move, with a tracer that keeps up. A change ends the life of anything
/// that holds the tracer or the geometry.
class LiveScene {
public:
    LiveScene(Scene scene, Settings settings, std::span<const std::string> movable_nodes);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const Tracer& tracer() const { return *tracer_; }
    [[nodiscard]] const std::vector<Light>& lights() const { return lighting_.lights; }
    [[nodiscard]] std::span<const Vec3> lamp_positions() const { return lamp_positions_; }

    void set_lights(std::span<const Light> lights);
    void set_sky(const Sky& sky);
    /// Returns the boxes around the node before and after.
    std::array<Bounds, 2> move_node(std::string_view name, const Transform& transform);

private:
    [[nodiscard]] std::vector<std::uint32_t> instances_named(std::string_view name) const;
    [[nodiscard]] Bounds bounds_of(std::span<const std::uint32_t> instances) const;
    void rebuild();

    Scene scene_;
    Settings settings_;
    Lighting lighting_;
    std::vector<Vec3> lamp_positions_;
    std::vector<std::uint32_t> movable_;
    std::unique_ptr<Geometry> geometry_;
    std::unique_ptr<Tracer> tracer_;
};

}  // namespace libprobe::bake
