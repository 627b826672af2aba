#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "math/ray.hpp"
#include "math/sampler.hpp"

namespace libprobe::bake {

class World;

/// The baker's view of a level, for a tool that shows it. Immutable, so any thread may ask.
class LevelInspector {
public:
    /// Keeps a reference to `scene`, which came from load_gltf().
    LevelInspector(const Scene& scene, const Settings& settings);
    ~LevelInspector();

    /// Of all triangles; empty if there are none.
    [[nodiscard]] const Bounds& bounds() const;

    /// What a bake is lit by. Directions have unit length.
    [[nodiscard]] const Sky& sky() const;
    [[nodiscard]] const std::vector<Light>& lights() const;
    /// Nothing emits light, so a plain daylight stands in.
    [[nodiscard]] bool has_default_daylight() const;

    /// The first surface that is not glass, and the metres to it or infinity.
    [[nodiscard]] std::optional<Hit> first_visible(const Ray& ray) const;
    [[nodiscard]] float free_distance(const Ray& ray) const;
    /// The first surface that lets no light through.
    [[nodiscard]] std::optional<Hit> first_solid(const Ray& ray) const;

    /// Metres to the nearest surface around a point, at its own height.
    [[nodiscard]] float elbow_room(const Vector3& point) const;
    /// The point `height` above the floor below `point`, if there is a floor and room to stand on it.
    [[nodiscard]] std::optional<Vector3> above_floor(const Vector3& point, float height) const;

    /// One sample of the direct light that the first surface reflects along the ray, in cd/m^2.
    [[nodiscard]] Color direct_light(const Ray& ray, Sampler& sampler) const;

    /// The mean radiance of independent paths through each pixel. `ray_of(pixel, within)` takes a point of the unit
    /// square. 0 threads: one for each core.
    [[nodiscard]] std::vector<Rgb> trace_pixels(std::size_t pixels,
                                                const std::function<Ray(std::size_t, const Vector2&)>& ray_of,
                                                std::uint32_t paths, unsigned threads) const;

private:
    std::unique_ptr<const World> world_;
    std::uint64_t seed_;
};

}  // namespace libprobe::bake
