#include "world/world.hpp"

#include "lights/lights.hpp"

namespace libprobe::bake {

World::World(const Scene& scene, Lighting lighting, const Settings& settings, std::span<const std::uint32_t> movable)
    : lighting_(std::move(lighting)),
      baked_lamp_positions_(lighting_.baked_lamp_positions()),
      has_emitters_(has_emitters(scene)),
      geometry_(std::make_shared<Geometry>(scene, movable, GeometryOptions{settings.max_albedo})),
      tracer_(*geometry_, lighting_, settings.materials) {
    lamp_positions_ = lamp_outlets(*geometry_, lighting_.lights);
}

World::World(const Scene& scene, const Settings& settings) : World(scene, gather_lighting(scene, settings), settings) {}

World::World(const World& level, Lighting lighting)
    : lighting_(std::move(lighting)),
      lamp_positions_(level.lamp_positions_),
      baked_lamp_positions_(level.baked_lamp_positions_),
      has_emitters_(level.has_emitters_),
      geometry_(level.geometry_),
      tracer_(*geometry_, lighting_, level.tracer_.materials()) {}

void World::set_lights(std::span<const Light> lights) {
    lighting_.set_lights({lights.begin(), lights.end()});
    lamp_positions_ = lamp_outlets(*geometry_, lighting_.lights);
    baked_lamp_positions_ = lighting_.baked_lamp_positions();
    tracer_.lights().set_punctual(lighting_.lights);
}

void World::set_sky(const Sky& sky) {
    lighting_.sky = sky;
    tracer_.lights().set_sky(sky);
}

void World::update_movable(bool emitters_moved) {
    geometry_->update_movable();
    if (emitters_moved) tracer_.lights().rebuild_lamps();
}

}  // namespace libprobe::bake
