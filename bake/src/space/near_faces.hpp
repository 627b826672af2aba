#pragma once

#include "space/space.hpp"

namespace libprobe::bake {

/// The few triangles within a box, for many short rays there. A ray that crosses none of their planes need not be cast.
class NearFaces {
public:
    /// `margin` is in metres, and covers the rounding of a ray's test.
    NearFaces(const Geometry& geometry, const Bounds& box, float margin) : margin_(margin) {
        const Vector3 centre = box.center(), half = box.sizes() / 2;
        is_crowded_ = geometry.any_triangle(centre, half.norm() + margin, [&](TriangleId id) {
            const auto [a, b, c] = geometry.corners(id);
            const Vector3 pad = Vector3::Constant(margin);
            const Bounds bounds(a.cwiseMin(b).cwiseMin(c) - pad, a.cwiseMax(b).cwiseMax(c) + pad);
            if (!bounds.intersects(box)) return false;
            // In doubles, since a long triangle's plane must hold to within the margin.
            const Eigen::Vector3d corner = a.cast<double>(),
                                  normal = (b.cast<double>() - corner).cross(c.cast<double>() - corner).normalized();
            const Face face{bounds, normal.cast<float>(),
                            static_cast<float>(normal.dot(centre.cast<double>() - corner))};
            if (std::abs(face.height) > face.normal.cwiseAbs().dot(half) + margin) return false;
            if (count_ == faces_.size()) return true;
            faces_[count_++] = face;
            return false;
        });
        centre_ = centre;
    }

    [[nodiscard]] bool is_empty() const { return count_ == 0; }

    /// False only if no triangle lies between two points of the box.
    [[nodiscard]] bool may_block(const Vector3& from, const Vector3& to) const {
        if (is_crowded_) return true;
        const Bounds way(from.cwiseMin(to), from.cwiseMax(to));
        return std::ranges::any_of(std::span(faces_).first(count_), [&](const Face& face) {
            const float start = face.height + face.normal.dot(from - centre_),
                        end = face.height + face.normal.dot(to - centre_);
            return std::min(start, end) <= margin_ && std::max(start, end) >= -margin_ && face.bounds.intersects(way);
        });
    }

private:
    struct Face {
        Bounds bounds;
        Vector3 normal;
        float height;  ///< Of the box's centre over its plane.
    };

    std::array<Face, 24> faces_;  ///< Testing more would take as long as a ray.
    std::size_t count_ = 0;
    bool is_crowded_;
    Vector3 centre_;
    float margin_;
};

}  // namespace libprobe::bake
