#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lights/lighting.hpp"
#include "space/space.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

/// A level with its lights, ready for rays. A bake builds one, and hands it to all who need it. Any thread may call
/// the const members.
class World {
public:
    /// Keeps a reference to `scene`, which has been validated. `movable` lists the instances that may move.
    World(const Scene& scene, Lighting lighting, const Settings& settings, std::span<const std::uint32_t> movable = {});
    World(const Scene& scene, const Settings& settings);
    /// `level` in other light. Its geometry is shared, and its space() is the same.
    World(const World& level, Lighting lighting);

    [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
    [[nodiscard]] const Lighting& lighting() const { return lighting_; }
    [[nodiscard]] const Tracer& tracer() const { return tracer_; }
    /// For asking what is at a point.
    [[nodiscard]] Space space() const { return {*geometry_, lamp_positions_, 1, baked_lamp_positions_, has_emitters_}; }

    // A change ends the life of any Space, and of any estimate under way.

    void set_lights(std::span<const Light> lights);
    void set_sky(const Sky& sky);
    /// Reads the transforms of the movable instances from the scene again.
    void update_movable(bool emitters_moved);
    /// Follows any of those, in time: see Tracer::measure_brightness().
    [[nodiscard]] Stages measure_brightness() { return tracer_.measure_brightness(); }

private:
    Lighting lighting_;
    std::vector<Vec3> lamp_positions_, baked_lamp_positions_;
    bool has_emitters_;
    std::shared_ptr<Geometry> geometry_;
    Tracer tracer_;
};

}  // namespace libprobe::bake
