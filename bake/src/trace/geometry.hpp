#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "linear_algebra.hpp"

namespace libprobe::bake {

struct Ray {
    Vector3 origin;
    Vector3 direction;  ///< Of unit length.
    float length = infinity;
};

struct TriangleId {
    std::uint32_t instance = 0, triangle = 0;
};

struct Hit {
    TriangleId id;
    float distance = 0;
    float u = 0, v = 0;  ///< The weights of the triangle's second and third corners.
    Vector3 normal;      ///< Of the triangle's front, in world space, of unit length.
};

/// Which surfaces stop a ray.
enum class Surfaces {
    all,
    solid,  ///< Those whose material lets no light through: neither alpha-tested, blended nor glass.
};

/// Casts rays into a scene. The only code that knows Embree. Any thread may call the const members.
class Geometry {
public:
    /// Keeps a reference to `scene`, which has been validated.
    explicit Geometry(const Scene& scene);
    ~Geometry();

    /// The nearest surface along the ray, met from either side.
    [[nodiscard]] std::optional<Hit> intersect(const Ray& ray, Surfaces surfaces) const;
    [[nodiscard]] bool occluded(const Ray& ray, Surfaces surfaces) const;

    /// Calls `visit` for each triangle whose bounding box overlaps `region`, in a fixed order.
    void for_each_triangle(const Bounds& region, Surfaces surfaces, const std::function<void(TriangleId)>& visit) const;

    /// In world space, in the mesh's order. Under a mirroring transform that is clockwise from the front.
    [[nodiscard]] std::array<Vector3, 3> corners(TriangleId id) const;

    /// Of all triangles; empty if there are none.
    [[nodiscard]] const Bounds& bounds() const;
    [[nodiscard]] const Scene& scene() const;

private:
    struct Embree;
    std::unique_ptr<Embree> embree_;
};

}  // namespace libprobe::bake
