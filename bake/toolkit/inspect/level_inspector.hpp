#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/snapshot.hpp"
#include "math/ray.hpp"
#include "math/sampler.hpp"

namespace libprobe::bake {

class World;
struct GroupedLighting;

/// A mix of a level's light groups. What it leaves out is as in the settings.
struct GroupChoice {
    std::map<std::string, Rgb> weights;
    std::optional<float> hour;
};

/// The light of one mix. With a time of day it has the sun of that very hour, in place of the baked ones.
struct ChosenLighting {
    Sky sky;
    std::vector<Light> lights;
    std::vector<Rgb> emitter_tints;  ///< Empty, or what multiplies the emission of each instance.
};

/// The baker's view of a level, for a tool that shows it. Immutable, so any thread may ask.
class LevelInspector {
public:
    /// Keeps a reference to `scene`, which came from load_gltf().
    LevelInspector(const Scene& scene, const Settings& settings, const GroupChoice& choice = {});
    ~LevelInspector();

    /// Of all triangles; empty if there are none.
    [[nodiscard]] const Bounds& bounds() const;

    /// What a bake is lit by. Directions have unit length.
    [[nodiscard]] const Sky& sky() const;
    [[nodiscard]] const std::vector<Light>& lights() const;
    [[nodiscard]] ChosenLighting lighting(const GroupChoice& choice) const;
    /// A level with the names and the default mix of the light groups, and no light.
    [[nodiscard]] Snapshot groups() const;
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
    std::unique_ptr<const GroupedLighting> grouped_;
    float hour_;  ///< Of the settings.
    std::unique_ptr<const World> world_;
    std::uint64_t seed_;
};

}  // namespace libprobe::bake
