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

/// What a level is lit by. It needs no rays, so it is quick to make again when the settings change.
class LevelLighting {
public:
    /// Throws Error.
    LevelLighting(const Scene& scene, const Settings& settings);
    ~LevelLighting();

    /// Directions have unit length.
    [[nodiscard]] ChosenLighting lighting(const GroupChoice& choice = {}) const;
    /// A level with the names and the default mix of the light groups, and no light.
    [[nodiscard]] Snapshot groups() const;
    /// That of the default mix.
    [[nodiscard]] float hour() const { return hour_; }
    /// Nothing emits light, so a plain daylight stands in.
    [[nodiscard]] bool is_default_daylight() const { return is_default_daylight_; }

private:
    std::unique_ptr<const GroupedLighting> grouped_;
    ChosenLighting ungrouped_;
    float hour_;
    bool is_default_daylight_ = false;
};

/// The baker's view of a level, for a tool that shows it. Immutable, so any thread may ask.
class LevelInspector {
public:
    /// Keeps a reference to `scene`, which came from load_gltf().
    LevelInspector(const Scene& scene, const Settings& settings, const GroupChoice& choice = {});
    ~LevelInspector();

    /// Of all triangles; empty if there are none.
    [[nodiscard]] const Bounds& bounds() const;

    [[nodiscard]] ChosenLighting lighting(const GroupChoice& choice) const { return lighting_.lighting(choice); }
    [[nodiscard]] Snapshot groups() const { return lighting_.groups(); }

    /// The first surface that is not glass, and the metres to it or infinity.
    [[nodiscard]] std::optional<Hit> first_visible(const Ray& ray) const;
    [[nodiscard]] float free_distance(const Ray& ray) const;
    /// The first surface that lets no light through.
    [[nodiscard]] std::optional<Hit> first_solid(const Ray& ray) const;

    /// Metres to the nearest surface around a point, at its own height.
    [[nodiscard]] float elbow_room(const Vector3& point) const;
    /// The point `height` above the floor below `point`, if there is a floor and room to stand on it.
    [[nodiscard]] std::optional<Vector3> above_floor(const Vector3& point, float height) const;
    /// Up to `count` places where a character could be. A vast ground counts for little.
    [[nodiscard]] std::vector<Vector3> standing_places(const Bounds& within, std::uint32_t count) const;

    /// One sample of the direct light that the first surface reflects along the ray, in cd/m^2.
    [[nodiscard]] Color direct_light(const Ray& ray, Sampler& sampler) const;

    /// The mean radiance of independent paths through each pixel. `ray_of(pixel, within)` takes a point of the unit
    /// square. Calls whose `first_path` follow on trace other paths. 0 threads: one for each core.
    [[nodiscard]] std::vector<Rgb> trace_pixels(std::size_t pixels,
                                                const std::function<Ray(std::size_t, const Vector2&)>& ray_of,
                                                std::uint32_t first_path, std::uint32_t paths, unsigned threads) const;

private:
    LevelLighting lighting_;
    std::unique_ptr<const World> world_;
    std::uint64_t seed_;
};

}  // namespace libprobe::bake
