#pragma once

#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// Pieces of surface to draw points from. A large triangle counts for less than its area, so that a vast ground leaves
/// points for the house on it. Memory is bounded: of very many, a fair sample is kept.
class Facets {
public:
    struct Draw {
        Vector3 point, normal;
        float area;  ///< Square metres that it stands for, times the number of points drawn.
    };

    /// Adds the part of a triangle within `box`. `normal` has unit length. It stands for `count` such triangles.
    void add(const std::array<Vector3, 3>& corners, const Vector3& normal, const Bounds& box, float count = 1);
    /// Once, before any draw().
    void finish();

    /// In square metres, as the triangles count.
    [[nodiscard]] float appeal() const { return cumulative_.empty() ? 0 : static_cast<float>(cumulative_.back()); }
    /// `choice` and `u` are uniform in [0, 1). appeal() is not 0.
    [[nodiscard]] Draw draw(float choice, const Vector2& u) const;

private:
    struct Facet {
        std::array<Vector3, 3> corners;
        Vector3 normal;
        float area, appeal;
        float luck;  ///< In (0, 1]. It stays while its appeal is over this share of the threshold.
    };

    void keep(const Facet& facet);

    std::vector<Facet> facets_;
    std::vector<double> cumulative_;
    float threshold_ = 0;
    std::uint64_t added_ = 0;
};

/// Whether a surface is nearer to a floor or a ceiling than to a wall. `normal` may have any length.
[[nodiscard]] inline bool is_level_surface(const Vector3& normal) {
    return normal.y() * normal.y() > normal.squaredNorm() / 2;
}

/// To the front of a triangle, and as long as its area.
[[nodiscard]] Vector3 area_vector(const Geometry& geometry, std::uint32_t instance,
                                  const std::array<Vector3, 3>& corners);

}  // namespace libprobe::bake
