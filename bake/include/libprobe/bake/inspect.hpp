#pragma once

// What the baker knows of a level and of its baked light, for a tool that shows them, as probe-view does.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"
#include "libprobe/grid.hpp"
#include "libprobe/lightmaps.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::bake {

class World;
struct GroupedLighting;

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

/// The baker's view of a level. Immutable, so any thread may ask.
class LevelInspector {
public:
    struct Ray {
        Vec3 origin;
        Vec3 direction;  ///< Of unit length.
        float length = std::numeric_limits<float>::infinity();
    };

    struct Hit {
        std::uint32_t instance = 0, triangle = 0;
        float distance = 0;
        Vec3 normal;  ///< Of the triangle's front, of unit length.
    };

    /// Keeps a reference to `scene`, which came from load_gltf().
    LevelInspector(const Scene& scene, const Settings& settings, const GroupChoice& choice = {});
    ~LevelInspector();

    /// Of all triangles. Unset if there are none.
    [[nodiscard]] std::optional<Box> bounds() const;

    /// The first surface that is not glass, and the metres to it or infinity.
    [[nodiscard]] std::optional<Hit> first_visible(const Ray& ray) const;
    [[nodiscard]] float free_distance(const Ray& ray) const;
    /// The first surface that lets no light through.
    [[nodiscard]] std::optional<Hit> first_solid(const Ray& ray) const;

    /// Metres to the nearest surface around a point, at its own height.
    [[nodiscard]] float elbow_room(const Vec3& point) const;
    /// The point `height` above the floor below `point`, if there is a floor and room to stand on it.
    [[nodiscard]] std::optional<Vec3> above_floor(const Vec3& point, float height) const;
    /// Up to `count` places where a character could be. A vast ground counts for little.
    [[nodiscard]] std::vector<Vec3> standing_places(const Box& within, std::uint32_t count) const;

    /// The sample `index` of the direct light that the first surface reflects along the ray, in cd/m^2.
    [[nodiscard]] Rgb direct_light(const Ray& ray, std::uint32_t index) const;

    /// The mean radiance of independent paths through each pixel. `ray_of(pixel, x, y)` takes a point of the unit
    /// square. Calls whose `first_path` follow on trace other paths. 0 threads: one for each core.
    [[nodiscard]] std::vector<Rgb> trace_pixels(std::size_t pixels,
                                                const std::function<Ray(std::size_t, float, float)>& ray_of,
                                                std::uint32_t first_path, std::uint32_t paths, unsigned threads) const;

private:
    std::unique_ptr<const World> world_;
    std::uint64_t seed_;
};

// Baked light, from BakedFile::light() or runtime::ProbeSet::snapshot().

/// No probes at all.
[[nodiscard]] Snapshot no_light();
/// The same light with 32 bits a probe. 0 threads: one for each core.
[[nodiscard]] Snapshot packed(const Snapshot& light, unsigned threads);
/// The same light, interpolated with no leak guard.
[[nodiscard]] Snapshot without_leak_data(const Snapshot& light);
[[nodiscard]] Snapshot without_lightmaps(const Snapshot& light);
/// Null if it has none.
[[nodiscard]] std::shared_ptr<const Lightmaps> lightmaps_of(const Snapshot& light);
/// Whether those, if it has any, are for the vertices of `scene`, which was loaded for a bake with lightmaps.
[[nodiscard]] bool lightmaps_fit(const Snapshot& light, const Scene& scene);
/// The first of the light groups that an hour sets, and one past the last. They are equal without a time of day.
[[nodiscard]] std::pair<std::size_t, std::size_t> time_of_day_groups(const Snapshot& light);

/// The mean metres between the probes of a grid. Where volumes overlap, the least wins.
[[nodiscard]] float mean_spacing(const Grid& grid);

/// For each vertex, the number of its chart: the same for all that triangles connect on the page.
[[nodiscard]] std::vector<std::uint32_t> chart_numbers(const LightmapMesh& mesh);

/// The bytes of a PNG file, for save(). Row 0 is the top.
[[nodiscard]] std::vector<std::byte> png_file(const Image& image);

}  // namespace libprobe::bake
