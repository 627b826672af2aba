#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "math/ray.hpp"
#include "scene/emissive_parts.hpp"

namespace libprobe::bake {

/// Which surfaces stop a ray.
/// A ray passes an alpha-tested surface at its holes, and a blended one by chance.
enum class Surfaces : unsigned {
    solid = 1,  ///< Opaque ones, and the closed parts of the triangles that find_solid_triangles() names.
    all_but_glass = 3,
    glass = 4,
    all = 7,      ///< That light meets.
    shown = 15,   ///< And those of instances that cast no shadow, which only an eye meets.
    coarse = 16,  ///< The coarser levels of detail alone, which are among none of the others.
};

/// A triangle with what most hits need of it, in one cache line.
struct alignas(64) Triangle {
    std::array<Vector3, 3> corners;
    std::array<Vector2, 3> uvs;  ///< Those that the base colour texture reads, transformed.
    /// Metres: a bound on the rounding error of a point on the triangle and of a ray's test against it.
    float tolerance;
};

struct GeometryOptions {
    float max_albedo = 1;
    bool is_draft = false;  ///< For few rays: it is built sooner, and they are slower.
};

/// Casts rays into a scene. No other folder knows Embree. Any thread may call the const members.
/// Its rays call poll_stop().
class Geometry {
public:
    /// Keeps a reference to `scene`, which has been validated.
    /// `movable` lists the instances that update_movable() may move.
    explicit Geometry(const Scene& scene, std::span<const std::uint32_t> movable = {},
                      const GeometryOptions& options = {});
    ~Geometry();

    /// Reads the transforms of the movable instances from the scene again.
    void update_movable();

    /// The nearest surface along the ray, met from either side. Of two faces back to back, it is the one that faces the
    /// ray.
    [[nodiscard]] std::optional<Hit> intersect(const Ray& ray, Surfaces surfaces) const;
    [[nodiscard]] bool occluded(const Ray& ray, Surfaces surfaces) const;

    /// Calls `visit` once for each triangle that reaches into `region`, and for some others whose bounding boxes do.
    void for_each_triangle(const Bounds& region, Surfaces surfaces, const std::function<void(TriangleId)>& visit) const;
    /// Whether `test` holds for a triangle within `radius` of `centre`. It may be tried on some farther ones too.
    [[nodiscard]] bool any_triangle(const Vector3& centre, float radius,
                                    const std::function<bool(TriangleId)>& test) const;

    /// In world space, in the mesh's order. Under a mirroring transform that is clockwise from the front.
    [[nodiscard]] std::array<Vector3, 3> corners(TriangleId id) const;

    [[nodiscard]] Triangle triangle(TriangleId id) const;
    /// Starts to load what triangle() reads.
    void prefetch(TriangleId id) const;
    [[nodiscard]] const Material& material(std::uint32_t instance) const;
    [[nodiscard]] bool is_mirrored(std::uint32_t instance) const;
    /// Whether it is one of Surfaces::solid.
    [[nodiscard]] bool is_solid(TriangleId id) const;
    /// Whether it is one of Surfaces::all.
    [[nodiscard]] bool casts_shadow(TriangleId id) const;
    /// None for a coarser level of detail, or for a copy that lies in the very place of another instance.
    [[nodiscard]] const EmissiveParts& emissive_parts(std::uint32_t instance) const;
    [[nodiscard]] float max_albedo() const;
    [[nodiscard]] bool is_glass(std::uint32_t instance) const;
    [[nodiscard]] bool has_glass() const;
    [[nodiscard]] bool has_movable() const;

    /// Of all triangles; empty if there are none.
    [[nodiscard]] const Bounds& bounds() const;
    [[nodiscard]] Bounds bounds(std::uint32_t instance) const;
    [[nodiscard]] const Scene& scene() const;

private:
    struct Embree;
    std::unique_ptr<Embree> embree_;
};

}  // namespace libprobe::bake
