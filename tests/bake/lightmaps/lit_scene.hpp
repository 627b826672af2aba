#pragma once

#include <functional>

#include "libprobe/bake/bake.hpp"
#include "libprobe/lightmaps.hpp"
#include "math/linear_algebra.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {

using bake::Color;
using bake::Vector2;
using bake::Vector3;

inline const Vector3 upward = Vector3::UnitY();

/// With one light probe, and whole paths, which small scenes trace sooner than they are solved.
[[nodiscard]] bake::Settings lightmap_settings(float texel_size);
[[nodiscard]] bake::Transform yawed(float angle);
[[nodiscard]] Quad floor_quad(float half);
[[nodiscard]] bake::Material double_sided(bake::Material material);

/// A scene's lightmaps, read as an engine would draw them.
class LitScene {
public:
    struct Triangle {
        std::array<Vector3, 3> corners;  ///< Counter-clockwise from its lit side.
        std::array<Vector2, 3> texels;
        std::uint32_t page, instance;

        [[nodiscard]] Vector3 area_normal() const {
            return (corners[1] - corners[0]).cross(corners[2] - corners[0]) / 2;
        }
    };

    LitScene(const bake::Scene& scene, const bake::Settings& settings);
    LitScene(const bake::Scene& scene, bake::Baked done);

    /// Each throws unless a lightmapped triangle faces `normal` at `point`.
    [[nodiscard]] Color lux(const Vector3& point, const Vector3& normal = upward, int level = 0) const;
    [[nodiscard]] float texel_size(const Vector3& point, const Vector3& normal = upward) const;
    /// For a normal that a map has turned to `mapped`.
    [[nodiscard]] Color mapped_lux(const Vector3& point, const Vector3& normal, const Vector3& mapped) const;

    bake::Baked baked;
    bake::LightmapReport report;
    Lightmaps lightmaps;
    std::vector<Triangle> triangles;

private:
    [[nodiscard]] std::pair<const Triangle&, Vector2> locate(const Vector3& point, const Vector3& normal) const;
};

/// The largest of `measure(u, v)` at some hundreds of points of the unit square.
[[nodiscard]] float worst_of(const std::function<float(float u, float v)>& measure);

}  // namespace libprobe::test
