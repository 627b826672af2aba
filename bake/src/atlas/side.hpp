#pragma once

#include "geometry/geometry.hpp"
#include "unwrap/chart.hpp"

namespace libprobe::bake {

struct SidePoint {
    Vector3 position;  ///< Clear of the surface, whatever the rounding.
    Vector3 normal;    ///< The triangle's, on this side.
    float tolerance;
};

/// The front or the back of an instance, in world space.
class Side {
public:
    Side(const Geometry& geometry, std::uint32_t instance, bool is_back);

    [[nodiscard]] SidePoint on_surface(std::uint32_t triangle, float u, float v) const;
    /// Where it takes its light. That is on_surface(), but a coarser level of detail takes it outside the finest.
    [[nodiscard]] SidePoint at(std::uint32_t triangle, float u, float v) const;
    [[nodiscard]] SidePoint at(const Polygon& polygon, const ChartPoint& point) const {
        return at(polygon.triangle, point.u, point.v);
    }
    /// On the surface itself.
    [[nodiscard]] Vector3 position(const Polygon& polygon, const ChartPoint& point) const;

    struct Shading {
        Vector3 normal;  ///< Interpolated from the vertices.
        /// From the flat triangle out to the curved surface that those normals stand for. 0 where that is hollow.
        Vector3 bulge;
        /// It is a card whose normals point up, as grass is made to shade like the ground. It does not shade itself.
        bool is_turned_up = false;
    };
    [[nodiscard]] Shading shading(std::uint32_t triangle, float u, float v, const Vector3& face_normal) const;

    /// The point `height` above, or half way to what is nearer.
    [[nodiscard]] Vector3 perch(const SidePoint& point, float height) const;

private:
    const Geometry& geometry_;
    const Mesh& mesh_;
    std::uint32_t instance_;
    double facing_;
    Eigen::Matrix3f normal_to_world_;  ///< But for its length.
    float lift_ = 0;                   ///< Metres by which it may lie under the finest level of detail.
};

}  // namespace libprobe::bake
