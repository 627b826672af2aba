#pragma once

// What the rules share.

#include <string>
#include <vector>

#include "io/warnings.hpp"
#include "material/surface.hpp"
#include "math/sampler.hpp"
#include "plan/plan.hpp"
#include "scene/instances.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// Something that a warning can name.
struct Culprit {
    std::string subject;  ///< Its name, or else its place in a list.
    std::string label;    ///< For a sentence.
};

struct SurfacePoint {
    Vector3 position, normal;  ///< Just off the surface, and to its front.
    std::uint32_t instance = 0;
    float area = 0;  ///< Square metres that it stands for, of its instance.
};

/// A level with triangles, its lights and its volumes.
class Examination {
public:
    Examination(const Space& of_level, const Settings& given, const Plan& planned);

    /// Of all groups, whatever their weight.
    [[nodiscard]] const std::vector<Light>& lights() const;
    [[nodiscard]] Culprit light(std::size_t index) const;
    [[nodiscard]] Culprit node(std::uint32_t instance) const;
    /// The same for the primitives and copies of one node.
    [[nodiscard]] std::uint64_t node_number(std::uint32_t instance) const { return bake::node_number(scene, instance); }
    [[nodiscard]] const Bounds& bounds_of(std::uint32_t instance) const { return bounds_[instance]; }
    [[nodiscard]] bool emits(std::uint32_t instance) const;
    /// Whether `box` is over half as wide as the level, both ways.
    [[nodiscard]] bool spans_level(const Bounds& box) const;
    /// Whether it is named like a sky, or glows and spans the level.
    [[nodiscard]] bool is_backdrop(std::uint32_t instance) const;

    /// The first surface that would stop a lamp's light.
    [[nodiscard]] std::optional<Hit> blocker(const Ray& ray) const;
    /// `count` points spread by area over those triangles whose unit normal is `wanted`, on either side of a
    /// double-sided one; none if there are none.
    [[nodiscard]] std::vector<SurfacePoint> scatter(std::uint32_t instance, std::uint32_t count,
                                                    bool (*wanted)(const Vector3& normal)) const;

    Space space;
    const Geometry& geometry;
    const Scene& scene;
    const Settings& settings;
    const Plan& plan;

private:
    InstanceLabels labels_;
    std::vector<Bounds> bounds_;
};

/// Metres. Light that gets this far has left any bulb or shade, and even a closet is larger. It is less in a model.
[[nodiscard]] inline float fixture_reach_in(const Bounds& level) {
    return std::min(0.75f, level.diagonal().norm() / 8);
}

/// All numbers below `size`, or `most` of them, one from each of as many runs.
[[nodiscard]] std::vector<std::uint32_t> spread_over(std::size_t size, std::size_t most);
[[nodiscard]] Ray bounce_off(const Surface& surface, Sampler& sampler);
[[nodiscard]] Vector3 point_within(const Bounds& box, std::uint32_t index);
[[nodiscard]] Culprit volume_culprit(const Plan& plan, std::size_t volume);

/// Returns whether the level may have been scaled down twice.
bool warn_of_tiny_level(const Examination& level, Report& report);
/// Each gives the reason why a bake would be useless, if there is one.
[[nodiscard]] std::optional<Warning> check_level_units(const Examination& level);
[[nodiscard]] std::optional<Warning> check_lamp_units(const Examination& level);
void warn_of_hidden_sky(const Examination& level, Report& report);
void warn_of_enclosed_lamps(const Examination& level, Report& report);
void warn_of_stray_volumes(const Examination& level, Report& report);

}  // namespace libprobe::bake
